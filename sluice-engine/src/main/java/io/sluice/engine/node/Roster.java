package io.sluice.engine.node;

import io.sluice.data.vector.ShardMap;
import io.sluice.exec.query.NodeServices;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.TableManifest;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/// The data nodes of one statement. They are numbered from 0, whichever members they are.
///
/// @param members the id of each. A cluster's only member stands here twice, because a plan for one
///   node would run on the coordinator.
public record Roster(ShardMap shards, List<Integer> members) {
  public Roster {
    members = List.copyOf(members);
  }

  static Roster embedded(int nodeCount) {
    return new Roster(
        ShardMap.onePerNode(nodeCount), IntStream.range(0, nodeCount).boxed().toList());
  }

  /// For a cluster whose shards can move.
  ///
  /// @param memberOfShard who serves each of at least two shards
  public static Roster of(List<Integer> memberOfShard) {
    List<Integer> members = memberOfShard.stream().distinct().sorted().toList();
    if (members.size() == 1) {
      List<Integer> halves =
          IntStream.range(0, memberOfShard.size()).mapToObj(shard -> shard % 2).toList();
      return new Roster(new ShardMap(2, halves, true), Collections.nCopies(2, members.getFirst()));
    }
    return new Roster(
        new ShardMap(members.size(), memberOfShard.stream().map(members::indexOf).toList(), true),
        members);
  }

  public int nodeCount() {
    return members.size();
  }

  /// The node that serves a segment.
  public int nodeOf(SegmentInfo segment) {
    return shards.nodeOfShard().get(segment.shard());
  }

  /// What the node serves of a table.
  public TableManifest.Share share(TableManifest table, int node) {
    return table.shardsOn(node, shards).stream()
        .map(table::share)
        .reduce(TableManifest.Share.NONE, TableManifest.Share::plus);
  }

  int member(int node) {
    return node == NodeServices.COORDINATOR ? node : members.get(node);
  }

  /// The id under which a node knows a query. That of the query itself is even, and a member that
  /// stands twice has the next one for its second part.
  long idOn(int node, long query) {
    return idOnCoordinator(query) | (node == 1 && members.get(0).equals(members.get(1)) ? 1 : 0);
  }

  /// From the id under which any node knows a query.
  public static long idOnCoordinator(long query) {
    return query & ~1;
  }
}
