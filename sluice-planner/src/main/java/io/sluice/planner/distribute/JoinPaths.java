package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/// The legal ways to bring the rows of one join together.
///
/// A side may be copied to every node only if the join never puts out one of its rows for what the
/// other side, as a whole, has or lacks. Both sides may be split by key unless the join is
/// null-aware, when a left row's fate depends on right rows of other keys.
final class JoinPaths {
  private static final Set<JoinKind> MAY_COPY_LEFT =
      Set.of(JoinKind.INNER, JoinKind.RIGHT, JoinKind.RIGHT_SEMI, JoinKind.RIGHT_ANTI);
  private static final Set<JoinKind> MAY_NOT_COPY_RIGHT =
      Set.of(JoinKind.RIGHT, JoinKind.FULL, JoinKind.RIGHT_SEMI, JoinKind.RIGHT_ANTI);
  private static final Set<JoinKind> NULL_AWARE =
      Set.of(JoinKind.NULL_AWARE_MARK, JoinKind.NULL_AWARE_ANTI);

  private final Cluster cluster;
  private final Plan.Join join;
  private final boolean keepsOrder;
  private final List<Column> output;
  private final double bytes;

  /// Inputs that are where the join can run.
  private record Path(
      JoinPath.Kind kind, List<Plan.JoinKey> keys, Candidate left, Candidate right) {
    Path(Candidate left, Candidate right) {
      this(
          isWhole(left)
              ? isWhole(right) ? JoinPath.Kind.WHOLE : JoinPath.Kind.COPY_LEFT
              : JoinPath.Kind.COPY_RIGHT,
          List.of(),
          left,
          right);
    }

    Path(List<Plan.JoinKey> keys, Candidate left, Candidate right) {
      this(JoinPath.Kind.BY_KEY, keys, left, right);
    }
  }

  static boolean mayCopyLeft(JoinKind kind) {
    return MAY_COPY_LEFT.contains(kind);
  }

  static boolean mayCopyRight(JoinKind kind) {
    return !MAY_NOT_COPY_RIGHT.contains(kind);
  }

  /// @param keepsOrder whether the left rows must stay in their order, and so may only be gathered
  JoinPaths(Cluster cluster, Plan.Join join, boolean keepsOrder) {
    this.cluster = cluster;
    this.join = join;
    this.keepsOrder = keepsOrder;
    output = join.output();
    bytes = cluster.bytes(join);
  }

  List<Candidate> candidates(List<Candidate> lefts, List<Candidate> rights) {
    List<Candidate> candidates = new ArrayList<>();
    for (Candidate left : lefts) {
      for (Candidate right : rights) {
        for (Path path : paths(left, right)) {
          candidates.addAll(
              new NegotiatedJoins(cluster, join, keepsOrder, this)
                  .candidates(
                      new JoinPath(
                          path.kind,
                          path.keys,
                          new JoinPath.Side(left, path.left),
                          new JoinPath.Side(right, path.right),
                          false),
                      joined(path.left, path.right)));
        }
      }
    }
    return candidates;
  }

  /// Inputs that can be joined where they are never move.
  private List<Path> paths(Candidate left, Candidate right) {
    if (!Intrinsics.isShippable(join.residual())) {
      return List.of(onCoordinator(left, right));
    }
    if (left.placement() == Whole.ANYWHERE && right.placement() == Whole.ANYWHERE) {
      return List.of(new Path(left, right));
    }
    if (keepsOrder && left.placement().senders() == Site.COORDINATOR) {
      return List.of(onCoordinator(left, right));
    }
    if (left.placement().isOnEveryNode() && right.placement().isOnEveryNode()) {
      return List.of(new Path(left.at(Whole.REPLICATED), right.at(Whole.REPLICATED)));
    }
    List<Path> paths = new ArrayList<>();
    addSplitPaths(left, right, paths);
    addCopyPaths(left, right, paths);
    addOnePlacePaths(left, right, paths);
    return paths.stream()
        .filter(path -> path.left.plan() == left.plan() && path.right.plan() == right.plan())
        .findFirst()
        .map(List::of)
        .orElse(paths);
  }

  private void addSplitPaths(Candidate left, Candidate right, List<Path> paths) {
    if (join.keys().isEmpty() || NULL_AWARE.contains(join.kind())) {
      return;
    }
    Spread leftSpread = spreadOf(left);
    Spread rightSpread = spreadOf(right);
    int leftParts = leftSpread.key().size();
    int rightParts = rightSpread.key().size();
    BiPredicate<Integer, Plan.JoinKey> onLeft =
        (part, key) -> leftSpread.holds(part, key.left(), key.nullsEqual());
    BiPredicate<Integer, Plan.JoinKey> onRight =
        (part, key) -> rightSpread.holds(part, key.right(), key.nullsEqual());
    if (leftParts == rightParts && keysFor(leftParts, onLeft.and(onRight)).isPresent()) {
      paths.add(new Path(keysFor(leftParts, onLeft.and(onRight)).orElseThrow(), left, right));
      return;
    }
    keysFor(leftParts, onLeft)
        .ifPresent(keys -> paths.add(new Path(keys, left, moveRight(right, keys))));
    if (!keepsOrder) {
      keysFor(rightParts, onRight)
          .ifPresent(keys -> paths.add(new Path(keys, moveLeft(left, keys), right)));
      paths.add(new Path(join.keys(), moveLeft(left, join.keys()), moveRight(right, join.keys())));
    }
  }

  private void addCopyPaths(Candidate left, Candidate right, List<Path> paths) {
    if (!MAY_NOT_COPY_RIGHT.contains(join.kind())) {
      Candidate copied = cluster.toEveryNode(right);
      if (left.placement().isOnEveryNode()) {
        paths.add(new Path(left.at(Whole.REPLICATED), copied));
      }
      if (!keepsOrder || left.placement() instanceof Spread) {
        paths.add(new Path(cluster.scatter(left), copied));
      }
    }
    if (MAY_COPY_LEFT.contains(join.kind())) {
      Candidate copied = cluster.toEveryNode(left);
      if (right.placement().isOnEveryNode()) {
        paths.add(new Path(copied, right.at(Whole.REPLICATED)));
      }
      paths.add(new Path(copied, cluster.scatter(right)));
    }
  }

  /// One node does all the work only if it has a side already, or nothing else is legal.
  private void addOnePlacePaths(Candidate left, Candidate right, List<Path> paths) {
    boolean mayMoveLeft = !keepsOrder || !(left.placement() instanceof Spread);
    if (paths.isEmpty() || mayMoveLeft && hasSideAt(Whole.SINGLE, left, right)) {
      paths.add(new Path(cluster.toOneNode(left), cluster.toOneNode(right)));
    }
    if (hasSideAt(Whole.COORDINATOR, left, right)) {
      paths.add(onCoordinator(left, right));
    }
  }

  private Path onCoordinator(Candidate left, Candidate right) {
    return new Path(cluster.toCoordinator(left), cluster.toCoordinator(right));
  }

  /// A join key for each part of a hash key, if every part has one.
  private Optional<List<Plan.JoinKey>> keysFor(int parts, BiPredicate<Integer, Plan.JoinKey> fits) {
    List<Plan.JoinKey> keys =
        IntStream.range(0, parts)
            .boxed()
            .flatMap(part -> join.keys().stream().filter(key -> fits.test(part, key)).limit(1))
            .toList();
    return parts > 0 && keys.size() == parts ? Optional.of(keys) : Optional.empty();
  }

  private Candidate moveLeft(Candidate left, List<Plan.JoinKey> keys) {
    return cluster.redistribute(left, keys.stream().map(Plan.JoinKey::left).toList(), join.left());
  }

  private Candidate moveRight(Candidate right, List<Plan.JoinKey> keys) {
    return cluster.redistribute(
        right, keys.stream().map(Plan.JoinKey::right).toList(), join.right());
  }

  /// The join of inputs that are where it can run.
  Candidate joined(Candidate left, Candidate right) {
    Candidate leading = right.placement() instanceof Spread && isWhole(left) ? right : left;
    Placement placement = isWhole(leading) ? leading.placement() : spreadAfter(left, right);
    return new Candidate(
        Plans.withInputs(join, List.of(left.plan(), right.plan())),
        Exprs.isVolatile(join.residual()) ? placement.once() : placement,
        bytes,
        leading.busiestShare(),
        left.cost()
            + right.cost()
            + Costs.BUILD * right.busiestBytes()
            + Costs.PROBE * left.busiestBytes());
  }

  private Spread spreadAfter(Candidate left, Candidate right) {
    JoinKind kind = join.kind();
    boolean extendsLeft = kind == JoinKind.RIGHT || kind == JoinKind.FULL;
    boolean extendsRight =
        kind == JoinKind.LEFT || kind == JoinKind.FULL || kind == JoinKind.SINGLE;
    boolean outputsPairs = kind.outputsLeft() && kind.outputsRight();
    Spread spread;
    if (isWhole(left) || isWhole(right)) {
      spread = spreadOf(isWhole(left) ? right : left);
    } else {
      spread = spreadOf(left).joinedWith(spreadOf(right));
    }
    // A column of a side whose unmatched rows are put out need not equal its partner.
    for (Plan.JoinKey key : join.keys()) {
      if (outputsPairs && !extendsLeft) {
        spread = spread.withEqual(key.left(), key.right(), key.nullsEqual());
      }
      if (outputsPairs && !extendsRight) {
        spread = spread.withEqual(key.right(), key.left(), key.nullsEqual());
      }
    }
    if (extendsLeft) {
      spread = spread.withNullExtended(join.left().output());
    }
    if (extendsRight) {
      spread = spread.withNullExtended(join.right().output());
    }
    return spread.restrictedTo(output);
  }

  private static boolean hasSideAt(Whole placement, Candidate left, Candidate right) {
    return left.placement() == placement || right.placement() == placement;
  }

  private static boolean isWhole(Candidate side) {
    return side.placement() instanceof Whole;
  }

  private static Spread spreadOf(Candidate side) {
    return side.placement() instanceof Spread spread ? spread : Spread.SCATTERED;
  }
}
