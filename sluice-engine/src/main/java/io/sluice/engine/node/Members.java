package io.sluice.engine.node;

import io.sluice.plan.catalog.NodeStatus;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// The data nodes as a coordinator sees them, with all that they hold. Thread-safe.
///
/// A member that cannot be reached raises 08006, and the statement may then run again.
public interface Members extends Transport, AutoCloseable {
  /// Who serves the shards now. It never waits, and raises 08006 if there is nobody.
  Roster roster();

  /// The coordinators, and then the data nodes. It neither waits nor fails. By default all are in
  /// this process.
  default List<NodeStatus> statuses() {
    long pid = ProcessHandle.current().pid();
    Roster roster = roster();
    List<NodeStatus> all =
        new ArrayList<>(List.of(new NodeStatus("cn1", true, true, null, pid, 0, null)));
    for (int node = 0; node < roster.nodeCount(); node++) {
      all.add(
          new NodeStatus(
              Transport.nameOf(roster.member(node)),
              false,
              true,
              null,
              pid,
              roster.shards().shardsOf(node).size(),
              null));
    }
    return all;
  }

  /// Whether shards can move between members, so that a statement may do better on a new roster.
  boolean isElastic();

  /// Returns once the member can read the segments, whose ids may repeat. It keeps them for long
  /// enough to be asked.
  void ensure(int member, Supplier<List<Long>> segmentIds);

  /// Takes charge of what a statement has written, and returns once that is safe enough to commit.
  /// Whether or not it throws, they stay until they are dropped.
  ///
  /// @param byMember the segments that each has written of the table
  void adopt(TableDefinition table, Map<Integer, List<SegmentInfo>> byMember);

  /// Frees segments that nothing needs any more. It neither waits nor fails.
  void drop(Collection<SegmentInfo> segments);

  /// Passes a new `memory_limit` on.
  ///
  /// @param isLower whether tables may have to make room
  void limitMemory(long bytes, boolean isLower, String tempDirectory);

  @Override
  void close();
}
