package io.sluice.planner.distribute;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.SortKey;
import io.sluice.plan.Tuning;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.distribute.Placement.Whole;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/// Gives one join the streams of each of its ways in the [JoinTable], and costs them.
final class JoinPaths {
  private final Cluster cluster;
  private final Plan.Join join;
  private final boolean keepsOrder;
  private final List<Column> output;
  private final double bytes;
  private final JoinTable table;
  private final Hints hints;
  private final List<Hint.Move> leftHints;
  private final List<Hint.Move> rightHints;

  private record Choice(Candidate left, Candidate right, JoinWay way) {}

  /// @param keepsOrder whether the left rows must stay in their order
  JoinPaths(Cluster cluster, Plan.Join join, boolean keepsOrder) {
    this.cluster = cluster;
    this.join = join;
    this.keepsOrder = keepsOrder;
    output = join.output();
    bytes = cluster.bytes(join);
    table =
        new JoinTable(
            cluster.tuning(),
            join.kind(),
            join.keys(),
            !join.residual().equals(Expr.TRUE),
            keepsOrder,
            cluster.wantedKeys().subsetsOf(join.keys()));
    hints = cluster.planning().hints();
    leftHints = hints.on(hints.tablesOf(join.left()), Hint.Move.class);
    rightHints = hints.on(hints.tablesOf(join.right()), Hint.Move.class);
  }

  List<Candidate> candidates(List<Candidate> lefts, List<Candidate> rights) {
    if (!Intrinsics.isShippable(join.residual())) {
      return List.of(joined(gathered(lefts), gathered(rights)));
    }
    List<Choice> choices = new ArrayList<>();
    for (Candidate left : lefts) {
      for (Candidate right : rights) {
        for (JoinWay way :
            table.ways(
                input(left, join.left(), leftHints), input(right, join.right(), rightHints))) {
          choices.add(new Choice(left, right, way));
        }
      }
    }
    boolean isHinted = obeyHints(choices);
    NegotiatedJoins negotiated = new NegotiatedJoins(cluster, join, keepsOrder, this);
    List<Candidate> candidates = new ArrayList<>();
    for (Choice choice : choices) {
      JoinPath path = path(choice, isHinted);
      candidates.addAll(
          negotiated.candidates(path, joined(path.left().after(), path.right().after())));
    }
    if (keepsOrder && !isHinted && sendsMostToKeepOrder(choices)) {
      candidates.add(reordered(lefts, rights));
    }
    return candidates;
  }

  private JoinTable.Input input(Candidate candidate, Plan node, List<Hint.Move> hints) {
    double unfiltered = candidate.bytes() * cluster.estimator().rows(node) / cluster.rows(node);
    return new JoinTable.Input(candidate.placement(), unfiltered, hints);
  }

  private Candidate gathered(List<Candidate> candidates) {
    return Candidate.cheapest(Nodes.map(candidates, cluster::toCoordinator));
  }

  /// Drops the choices that defy a hint which others obey, and says whether any hint is obeyed.
  private boolean obeyHints(List<Choice> choices) {
    boolean isHinted = false;
    for (Hint.Move hint : JoinTable.inWrittenOrder(leftHints, rightHints)) {
      boolean isLeft = leftHints.contains(hint);
      Predicate<Choice> obeys = each -> (isLeft ? each.way.left() : each.way.right()).obeys(hint);
      if (choices.stream().anyMatch(obeys)) {
        choices.removeIf(obeys.negate());
        hints.use(hint);
        isHinted = true;
      } else {
        hints.refuse(
            hint,
            hint.isForbidden()
                ? "the join has no other way to get these rows"
                : "the join cannot use that stream, or these rows are in place without it");
      }
    }
    return isHinted;
  }

  private JoinPath path(Choice choice, boolean isHinted) {
    JoinWay way = choice.way;
    List<Column> leftKeys = Nodes.map(way.keys(), Plan.JoinKey::left);
    List<Column> rightKeys = Nodes.map(way.keys(), Plan.JoinKey::right);
    Candidate left =
        keepsNulls(choice, leftKeys)
            ? cluster
                .byKey(
                    choice.left,
                    way.left(),
                    new Routing.NullsStay(leftKeys.getFirst()),
                    join.left())
                .mapSpread(spread -> spread.withNullExtended(leftKeys))
            : moved(choice.left, way.left(), leftKeys, join.left())
                .at(way.leftAfter(choice.left.placement()));
    Candidate right =
        table.announcesNulls() && way.kind() == JoinPath.Kind.BY_KEY
            ? cluster.byKey(
                choice.right,
                way.right(),
                new Routing.NullAware(rightKeys.getFirst()),
                join.right())
            : moved(choice.right, way.right(), rightKeys, join.right());
    return new JoinPath(
        way.kind(),
        way.keys(),
        new JoinPath.Side(choice.left, left),
        new JoinPath.Side(choice.right, right.at(way.rightAfter(choice.right.placement()))),
        isHinted);
  }

  private boolean keepsNulls(Choice choice, List<Column> keys) {
    return table.announcesNulls()
        && !join.keys().getFirst().nullsEqual()
        && choice.way.left() == Move.REDISTRIBUTE
        && choice.left.placement() instanceof Spread
        && cluster.tuning().skew() != Tuning.SkewOption.OFF
        && KeyOrigin.of(join.left(), keys.getFirst(), cluster.planning().statistics()).mayBeNull();
  }

  private Candidate moved(Candidate input, Move move, List<Column> keys, Plan estimated) {
    return switch (move) {
      case NONE, ANNOUNCE -> input;
      case SHARE -> cluster.share(input, keys, estimated);
      case REDISTRIBUTE -> cluster.redistribute(input, keys, estimated);
      case SCATTER -> cluster.scatter(input);
      case BROADCAST -> cluster.broadcast(input);
      case TO_ONE_NODE -> cluster.toOneNode(input);
      case GATHER -> cluster.toCoordinator(input);
    };
  }

  /// Whether the left rows can stay only if a larger right side comes to them whole.
  private static boolean sendsMostToKeepOrder(List<Choice> choices) {
    return choices.stream()
        .allMatch(
            choice ->
                choice.way.kind() != JoinPath.Kind.BY_KEY
                    && choice.way.right().isStream()
                    && choice.right.bytes() > choice.left.bytes());
  }

  /// Numbers the left rows, joins them anywhere, and sorts them back.
  private Candidate reordered(List<Candidate> lefts, List<Candidate> rights) {
    Column place = cluster.planning().ids().newColumn("place", SqlType.BIGINT);
    List<SortKey> order = List.of(new SortKey(place, false, false));
    Candidate left = gathered(lefts);
    Candidate numbered = left.under(new Plan.RowNumber(left.plan(), place), left.bytes(), 0);
    List<Candidate> restored = new ArrayList<>();
    for (Candidate joined :
        new JoinPaths(cluster, join, false).candidates(List.of(numbered), rights)) {
      Plan sort = new Plan.Sort(joined.plan(), order, Plan.UNLIMITED);
      Candidate sorted = joined.under(sort, bytes, Costs.BUILD * joined.busiestBytes());
      restored.add(
          sorted.placement() == Whole.COORDINATOR ? sorted : cluster.gather(sorted, order));
    }
    return Candidate.cheapest(restored);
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
        left.cost() + right.cost() + work(left, right));
  }

  private double work(Candidate left, Candidate right) {
    double rightRows = cluster.rows(join.right());
    double built = rightRows * right.busiestShare();
    double probed = cluster.rows(join.left()) * left.busiestShare();
    return Costs.ONE_PROBE
        * (built * Costs.building(right.bytes() / rightRows / Long.BYTES)
            + probed * Costs.probing(built, !join.keys().isEmpty()));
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

  private static boolean isWhole(Candidate side) {
    return side.placement() instanceof Whole;
  }

  private static Spread spreadOf(Candidate side) {
    return side.placement() instanceof Spread spread ? spread : Spread.SCATTERED;
  }
}
