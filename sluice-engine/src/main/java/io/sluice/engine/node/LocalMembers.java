package io.sluice.engine.node;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.exec.query.NodeServices;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.segment.SegmentCache;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Data nodes inside the coordinator's JVM. Each has one shard, and holds its only copy.
final class LocalMembers implements Members {
  private final Roster roster;
  private final Transport transport;
  private final Map<Integer, Node> nodes = new LinkedHashMap<>();
  private Consumer<Message.Notice> coordinator = _ -> {};

  /// `network` may put something between the nodes and their direct calls.
  ///
  /// @param folder null for a database in memory
  LocalMembers(
      int nodeCount,
      MemoryAccount memory,
      Executor threads,
      UnaryOperator<Transport> network,
      @Nullable SegmentFolder folder) {
    roster = Roster.embedded(nodeCount);
    transport = network.apply(new DirectCalls());
    SegmentCache cache = new SegmentCache(memory);
    for (int id = NodeServices.coordinatorOf(roster.shards()); id < nodeCount; id++) {
      nodes.put(id, new Node(id, memory.newChild(), threads, transport, cache, folder, null));
    }
  }

  @Override
  public Roster roster() {
    return roster;
  }

  @Override
  public boolean isElastic() {
    return false;
  }

  @Override
  public void ensure(int member, Supplier<List<Long>> segmentIds) {}

  @Override
  public void adopt(TableDefinition table, Map<Integer, List<SegmentInfo>> byMember) {}

  @Override
  public void drop(Collection<SegmentInfo> segments) {
    segments.stream()
        .collect(
            Collectors.groupingBy(
                SegmentInfo::shard, Collectors.mapping(SegmentInfo::id, Collectors.toList())))
        .forEach((node, ids) -> tell(node, new Message.DropSegments(ids)));
  }

  /// They share the coordinator's account, and so its limit.
  @Override
  public void limitMemory(long bytes, boolean isLower, String tempDirectory) {
    if (isLower) {
      roster.members().forEach(node -> ask(node, new Message.FitTables(tempDirectory)));
    }
  }

  @Override
  public void tell(int member, Message.Notice notice) {
    transport.tell(member, notice);
  }

  @Override
  public <R> R ask(int member, Message.Request<R> request) {
    return transport.ask(member, request);
  }

  /// The cluster closes the nodes in its JVM.
  @Override
  public void close() {}

  /// The coordinator's comes first. With one data node, that is the only one.
  List<Node> nodes() {
    return List.copyOf(nodes.values());
  }

  void reportTo(Consumer<Message.Notice> receiver) {
    coordinator = receiver;
  }

  private final class DirectCalls implements Transport {
    @Override
    public void tell(int member, Message.Notice notice) {
      if (notice instanceof Message.Outcome) {
        coordinator.accept(notice);
      } else {
        requireNonNull(nodes.get(member)).receive(notice);
      }
    }

    @Override
    public <R> R ask(int member, Message.Request<R> request) {
      return request.answer(requireNonNull(nodes.get(member)));
    }
  }
}
