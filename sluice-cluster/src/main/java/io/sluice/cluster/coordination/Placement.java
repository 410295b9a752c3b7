package io.sluice.cluster.coordination;

import io.sluice.engine.directory.Decoder;
import io.sluice.engine.directory.Encoder;
import java.util.Collections;
import java.util.List;

/// Where shards should be.
///
/// @param baseline over the members that are not draining, live or not, so that one that returns
///   gets the shards that it has
/// @param current over those of them that are live
record Placement(Placement.Assignment baseline, Placement.Assignment current) {
  /// @param members ascending
  /// @param shards for each its members, the leader first
  record Assignment(List<Integer> members, List<List<Integer>> shards) {
    private static Assignment read(Decoder in) {
      return new Assignment(in.integers(), in.list(Decoder::integers));
    }

    private Encoder write(Encoder out) {
      return out.integers(members).list(shards, Encoder::integers);
    }
  }

  static Placement empty(int shardCount) {
    Assignment none = new Assignment(List.of(), Collections.nCopies(shardCount, List.of()));
    return new Placement(none, none);
  }

  static Placement decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    return new Placement(Assignment.read(in), Assignment.read(in));
  }

  byte[] encode() {
    return current.write(baseline.write(new Encoder())).toBytes();
  }

  /// It stays as it is while no member could take a shard.
  Placement following(Shape shape, List<Member> members) {
    List<Member> staying = members.stream().filter(member -> !member.isDraining()).toList();
    List<Integer> all = staying.stream().map(Member::id).toList();
    List<Integer> live = staying.stream().filter(Member::isLive).map(Member::id).toList();
    if (live.isEmpty() || all.equals(baseline.members()) && live.equals(current.members())) {
      return this;
    }
    Rebalancer rebalancer = new Rebalancer(shape, all);
    Assignment next = all.equals(baseline.members()) ? baseline : rebalancer.baseline(baseline);
    return new Placement(next, live.equals(all) ? next : rebalancer.among(live, next, current));
  }
}
