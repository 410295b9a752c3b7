package io.sluice.data.vector;

import java.util.List;
import java.util.stream.IntStream;

/// Cuts the hash values into equal ranges, the shards, and says which data node holds each. All
/// tables share one map, so equal keys meet on one node.
public record ShardMap(int nodeCount, List<Integer> nodeOfShard) {
  public ShardMap {
    nodeOfShard = List.copyOf(nodeOfShard);
  }

  public static ShardMap onePerNode(int nodeCount) {
    return new ShardMap(nodeCount, IntStream.range(0, nodeCount).boxed().toList());
  }

  public int shardCount() {
    return nodeOfShard.size();
  }

  /// Shards ascend with the hash, read as unsigned.
  public int shardOf(long hash) {
    return (int) Math.unsignedMultiplyHigh(hash, shardCount());
  }

  public int nodeOf(long hash) {
    return nodeOfShard.get(shardOf(hash));
  }
}
