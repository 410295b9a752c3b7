package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.Way;
import io.sluice.plan.Plan;
import io.sluice.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The ways between which the nodes may choose for a join of two spread inputs.
///
/// @param keys those that both sides are hashed on when they meet by key; empty without an equality
record JoinAlternatives(
    Cluster cluster, Plan.Join join, Candidate left, Candidate right, List<Plan.JoinKey> keys) {
  /// With the keys that let the larger input stay, or else the other, or else with all.
  static JoinAlternatives of(Cluster cluster, Plan.Join join, Candidate left, Candidate right) {
    List<Plan.JoinKey> ofLeft = keysThatPlace(left, join, Plan.JoinKey::left);
    List<Plan.JoinKey> ofRight = keysThatPlace(right, join, Plan.JoinKey::right);
    List<Plan.JoinKey> keys =
        Stream.of(ofLeft, ofRight).filter(each -> !each.isEmpty()).findFirst().orElse(join.keys());
    return new JoinAlternatives(cluster, join, left, right, keys);
  }

  List<Column> leftKeys() {
    return keys.stream().map(Plan.JoinKey::left).toList();
  }

  List<Column> rightKeys() {
    return keys.stream().map(Plan.JoinKey::right).toList();
  }

  /// Every legal one that is allowed by the settings.
  List<Way> all() {
    List<Way> ways = new ArrayList<>();
    if (!keys.isEmpty()) {
      ways.add(way(toKeys(left, Plan.JoinKey::left), toKeys(right, Plan.JoinKey::right)));
    }
    if (cluster.tuning().broadcast() && join.kind().mayCopyRight()) {
      ways.add(way(Move.STAY, Move.BROADCAST));
    }
    if (cluster.tuning().broadcast() && join.kind().mayCopyLeft()) {
      ways.add(way(Move.BROADCAST, Move.STAY));
    }
    return ways;
  }

  Way way(Move probe, Move build) {
    return new Way(
        probe, build, Move.STAY, costPerByte(probe, Costs.PROBE), costPerByte(build, Costs.BUILD));
  }

  /// The way, followed by a redistribution of about one joined row for each probe row.
  Way withResultMoved(Way way) {
    Estimator estimator = cluster.estimator();
    double growth = estimator.rowBytes(join) / Math.max(1, estimator.rowBytes(join.left()));
    return new Way(
        way.probe(),
        way.build(),
        Move.REDISTRIBUTE,
        way.probeCost() + growth * costPerByte(Move.REDISTRIBUTE, 0),
        way.buildCost());
  }

  Candidate movedLeft(Way way) {
    return moved(left, way.probe(), leftKeys(), join.left());
  }

  Candidate movedRight(Way way) {
    return moved(right, way.build(), rightKeys(), join.right());
  }

  private Candidate moved(Candidate input, Move move, List<Column> columns, Plan estimated) {
    return switch (move) {
      case STAY -> input;
      case REDISTRIBUTE -> cluster.redistribute(input, columns, estimated);
      case BROADCAST -> cluster.broadcast(input);
    };
  }

  /// The time of the busiest node for each byte of an input, with the join's own work on it.
  private double costPerByte(Move move, double work) {
    double share = cluster.evenShare();
    double sending = Costs.NETWORK * (1 - share);
    return switch (move) {
      case STAY -> share * work;
      case REDISTRIBUTE -> share * (sending + Costs.HASH + work);
      case BROADCAST -> sending + work;
    };
  }

  private Move toKeys(Candidate input, Function<Plan.JoinKey, Column> side) {
    Spread spread = (Spread) input.placement();
    boolean isThere =
        spread.key().size() == keys.size()
            && IntStream.range(0, keys.size())
                .allMatch(part -> holds(spread, part, keys.get(part), side));
    return isThere ? Move.STAY : Move.REDISTRIBUTE;
  }

  /// A join key for each part of the input's hash key, or none.
  private static List<Plan.JoinKey> keysThatPlace(
      Candidate input, Plan.Join join, Function<Plan.JoinKey, Column> side) {
    Spread spread = (Spread) input.placement();
    List<Plan.JoinKey> keys =
        IntStream.range(0, spread.key().size())
            .boxed()
            .flatMap(
                part -> join.keys().stream().filter(key -> holds(spread, part, key, side)).limit(1))
            .toList();
    return keys.size() == spread.key().size() ? keys : List.of();
  }

  private static boolean holds(
      Spread spread, int part, Plan.JoinKey key, Function<Plan.JoinKey, Column> side) {
    return spread.holds(part, side.apply(key), key.nullsEqual());
  }
}
