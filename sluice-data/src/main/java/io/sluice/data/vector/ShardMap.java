package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Cuts the hash values into equal ranges, the shards, and says which data node holds each. All
/// tables share one map, so equal keys meet on one node.
///
/// @param isElastic whether shards can move between nodes. A replicated table then has one set of
///   segments, in shard 0, which every node holds.
public record ShardMap(int nodeCount, List<Integer> nodeOfShard, boolean isElastic) {
  public ShardMap {
    nodeOfShard = List.copyOf(nodeOfShard);
  }

  public static ShardMap onePerNode(int nodeCount) {
    return new ShardMap(nodeCount, IntStream.range(0, nodeCount).boxed().toList(), false);
  }

  public int shardCount() {
    return nodeOfShard.size();
  }

  public List<Integer> shardsOf(int node) {
    return IntStream.range(0, shardCount())
        .filter(shard -> nodeOfShard.get(shard) == node)
        .boxed()
        .toList();
  }

  /// The shard in which a node finds a replicated table.
  public int replicaOf(int node) {
    return isElastic ? 0 : node;
  }

  /// Shards ascend with the hash, read as unsigned.
  public int shardOf(long hash) {
    return shardOf(hash, shardCount());
  }

  /// The least hash that [#shardOf] gives to the shard.
  public long firstHash(int shard) {
    BigInteger shardCount = BigInteger.valueOf(shardCount());
    BigInteger scaled = BigInteger.valueOf(shard).shiftLeft(Long.SIZE);
    return scaled.add(shardCount).subtract(BigInteger.ONE).divide(shardCount).longValue();
  }

  public long lastHash(int shard) {
    return firstHash(shard + 1) - 1;
  }

  public int nodeOf(long hash) {
    return nodeOfShard.get(shardOf(hash));
  }

  public int[] nodesOf(long[] hashes, int count, Allocator allocator) {
    int[] owners = new int[shardCount()];
    Arrays.setAll(owners, nodeOfShard::get);
    int[] nodes = allocator.ints(count);
    for (int row = 0; row < count; row++) {
      nodes[row] = owners[shardOf(hashes[row], owners.length)];
    }
    return nodes;
  }

  private static int shardOf(long hash, int shardCount) {
    return (int) Math.unsignedMultiplyHigh(hash, shardCount);
  }
}
