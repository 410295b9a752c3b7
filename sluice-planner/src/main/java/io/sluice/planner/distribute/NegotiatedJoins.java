package io.sluice.planner.distribute;

import io.sluice.plan.JoinKind;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.Plan;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Joins whose streams the data nodes settle while the query runs.
final class NegotiatedJoins {
  private final Cluster cluster;
  private final Plan.Join join;
  private final boolean keepsOrder;
  private final JoinPaths paths;
  private final JoinFacts facts;

  /// @param keepsOrder whether the left rows must stay in their order
  NegotiatedJoins(Cluster cluster, Plan.Join join, boolean keepsOrder, JoinPaths paths) {
    this.cluster = cluster;
    this.join = join;
    this.keepsOrder = keepsOrder;
    this.paths = paths;
    facts = new JoinFacts(cluster, join);
  }

  /// What to use for a path.
  ///
  /// @param plain the join with the path's streams as planned
  List<Candidate> candidates(JoinPath path, Candidate plain) {
    Candidate left = spreadInput(path.left());
    Candidate right = spreadInput(path.right());
    boolean isNullAware =
        join.kind() == JoinKind.NULL_AWARE_ANTI || join.kind() == JoinKind.NULL_AWARE_MARK;
    if (keepsOrder || isNullAware || left == null || right == null) {
      return List.of(plain);
    }
    Move probe = move(left, path.left(), path.kind() == JoinPath.Kind.COPY_LEFT);
    Move build = move(right, path.right(), path.kind() == JoinPath.Kind.COPY_RIGHT);
    if (path.kind() == JoinPath.Kind.WHOLE || probe == Move.STAY && build == Move.STAY) {
      return List.of(plain);
    }
    JoinAlternatives alternatives =
        path.kind() == JoinPath.Kind.BY_KEY
            ? new JoinAlternatives(cluster, join, left, right, path.keys())
            : JoinAlternatives.of(cluster, join, left, right);
    boolean isFixed = path.isHinted() || !cluster.tuning().adaptiveStream();
    return new NegotiatedJoin(paths, facts, alternatives, alternatives.way(probe, build), isFixed)
        .candidates(plain);
  }

  /// The input as soon as it is spread over the data nodes, which only they can negotiate about.
  private static @Nullable Candidate spreadInput(JoinPath.Side side) {
    return Stream.of(side.before(), side.after())
        .filter(each -> each.placement() instanceof Spread)
        .findFirst()
        .orElse(null);
  }

  private static Move move(Candidate input, JoinPath.Side side, boolean isCopied) {
    if (input.plan() == side.after().plan()) {
      return Move.STAY;
    }
    return isCopied ? Move.BROADCAST : Move.REDISTRIBUTE;
  }
}
