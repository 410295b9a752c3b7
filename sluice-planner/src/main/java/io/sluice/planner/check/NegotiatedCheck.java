package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.JoinRouting.Role;
import io.sluice.plan.JoinTerms;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.NullKeys;
import io.sluice.plan.JoinTerms.Skew;
import io.sluice.plan.JoinTerms.Way;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.check.Rows.Layout;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Verifies a join whose streams are settled while the query runs, for each way that they may go.
/// Its rows are known only by what all the ways have in common.
final class NegotiatedCheck {
  /// The kinds that put out a row of the side only as half of a pair, so that it may be copied.
  private static final Set<JoinKind> PAIRS_LEFT =
      Set.of(JoinKind.INNER, JoinKind.RIGHT, JoinKind.RIGHT_SEMI, JoinKind.RIGHT_ANTI);

  private static final Set<JoinKind> PAIRS_RIGHT =
      Set.of(
          JoinKind.INNER,
          JoinKind.LEFT,
          JoinKind.SEMI,
          JoinKind.ANTI,
          JoinKind.SINGLE,
          JoinKind.MARK);

  private final Plan.Join join;
  private final JoinRouting probe;
  private final JoinRouting build;
  private final JoinTerms terms;
  private final Rows left;
  private final Rows right;

  private NegotiatedCheck(PlacementChecker checker, Plan.Join join, Site site) {
    this.join = join;
    require(site == Site.ALL_NODES, join, "only all data nodes can negotiate");
    require(
        join.kind() != JoinKind.NULL_AWARE_ANTI && join.kind() != JoinKind.NULL_AWARE_MARK,
        join,
        "a null-aware join cannot be negotiated");
    probe = routing(checker, join.left(), Role.PROBE);
    build = routing(checker, join.right(), Role.BUILD);
    terms = probe.terms();
    require(terms.equals(build.terms()), join, "its streams have different terms");
    left = sent(checker, join.left());
    right = sent(checker, join.right());
  }

  static Rows check(PlacementChecker checker, Plan.Join join, Site site) {
    if (join.inputs().stream().noneMatch(NegotiatedCheck::isInputStream)) {
      return new JoinCheck(
              join, checker.finished(join.left(), site), checker.finished(join.right(), site))
          .check();
    }
    return new NegotiatedCheck(checker, join, site).common(List.of());
  }

  /// For a stream that is not an input of a join.
  static Rows result(PlacementChecker checker, Plan.Stream stream, Site site) {
    JoinRouting routing = routing(checker, stream, Role.RESULT);
    require(stream.input() instanceof Plan.Join, stream, "it must be directly above its join");
    Plan.Join join = (Plan.Join) stream.input();
    ColumnCheck.check(join);
    require(Intrinsics.isShippable(join.residual()), join, "it must run on the coordinator");
    NegotiatedCheck check = new NegotiatedCheck(checker, join, site);
    require(check.terms.equals(routing.terms()), join, "its streams have different terms");
    return check.common(routing.keys());
  }

  /// The result stream of a lower join may be an input of any join.
  private static boolean isInputStream(Plan node) {
    return node instanceof Plan.Stream(_, _, JoinRouting routing) && routing.role() != Role.RESULT;
  }

  private static JoinRouting routing(PlacementChecker checker, Plan node, Role role) {
    require(
        node instanceof Plan.Stream(_, var senders, JoinRouting routing)
            && senders == Site.ALL_NODES
            && routing.role() == role,
        node,
        "a negotiated join needs a stream from all data nodes in each role");
    require(!checker.orders.mustKeep(node), node, "a negotiated stream keeps no order");
    ColumnCheck.check(node);
    return (JoinRouting) ((Plan.Stream) node).routing();
  }

  private static Rows sent(PlacementChecker checker, Plan stream) {
    Rows rows = checker.finished(stream.inputs().getFirst(), Site.ALL_NODES);
    require(rows.layout() == Layout.PARTITIONED, stream, "a replica must be sent by one node");
    return rows;
  }

  private Rows common(List<Column> resultKeys) {
    require(terms.planned().result() == Move.STAY, join, "the planned way must leave its rows");
    HashKey planned = joined(terms.planned());
    HashKey common = planned;
    for (Way way : terms.ways()) {
      HashKey key = joined(way);
      if (way.result() == Move.STAY) {
        common = common.commonWith(key);
      } else {
        // Every way makes the same rows, so hashing them as the planned one did has its effect.
        require(
            way.result() == Move.REDISTRIBUTE
                && planned.size() == resultKeys.size()
                && planned.holdsAtEveryPosition(
                    position -> planned.shows(position, resultKeys.get(position), true)),
            join,
            "its rows must be brought to where the planned way leaves them");
      }
    }
    return Rows.unordered(Layout.PARTITIONED, common);
  }

  private HashKey joined(Way way) {
    Rows rows =
        new JoinCheck(join, moved(left, way.probe(), probe), moved(right, way.build(), build))
            .check();
    require(rows.layout() == Layout.PARTITIONED, join, "one of its ways copies both inputs");
    Skew probeSkew = way.probe() == Move.REDISTRIBUTE ? terms.probe().skew() : Skew.NONE;
    Skew buildSkew = way.build() == Move.REDISTRIBUTE ? terms.build().skew() : Skew.NONE;
    checkSkew(probeSkew, buildSkew);
    if (probeSkew.splitsKeys() || buildSkew.splitsKeys()) {
      require(
          way.isByKey() && hashesPartners(), join, "its inputs must know a hot key by one hash");
      require(
          (way.probe() != Move.STAY || isPlacedBy(left, probe))
              && (way.build() != Move.STAY || isPlacedBy(right, build)),
          join,
          "an input that stays must be on the keys that are split");
    }
    boolean leavesOwners =
        Stream.of(probeSkew, buildSkew)
            .anyMatch(skew -> skew.splitsKeys() || skew.nullKeys() == NullKeys.KEEP_LOCAL);
    return leavesOwners ? HashKey.NONE : rows.key();
  }

  private void checkSkew(Skew probeSkew, Skew buildSkew) {
    JoinKind kind = join.kind();
    require(
        !probeSkew.splitsKeys() || PAIRS_RIGHT.contains(kind) || oneRowSpeaksForKey(),
        join,
        "splitting probe keys would judge copies of a right row");
    require(
        !buildSkew.splitsKeys() || PAIRS_LEFT.contains(kind),
        join,
        "splitting build keys would judge copies of a left row");
    require(
        probeSkew.nullKeys() != NullKeys.DROP || PAIRS_LEFT.contains(kind) || kind == JoinKind.SEMI,
        join,
        "left rows with NULL keys must not be dropped");
    require(
        buildSkew.nullKeys() != NullKeys.DROP
            || PAIRS_RIGHT.contains(kind)
            || kind == JoinKind.RIGHT_SEMI,
        join,
        "right rows with NULL keys must not be dropped");
  }

  /// Whether all left rows with one hash match the same right rows.
  private boolean oneRowSpeaksForKey() {
    return join.residual().equals(Expr.TRUE)
        && join.keys().size() == 1
        && join.keys().stream()
            .allMatch(key -> key.left().type().kind().isInteger() && !key.nullsEqual());
  }

  private boolean hashesPartners() {
    return probe.keys().size() == build.keys().size()
        && IntStream.range(0, probe.keys().size())
            .allMatch(
                i ->
                    join.keys().stream()
                        .anyMatch(
                            key ->
                                key.left().equals(probe.keys().get(i))
                                    && key.right().equals(build.keys().get(i))));
  }

  private static boolean isPlacedBy(Rows rows, JoinRouting routing) {
    return rows.key().size() == routing.keys().size()
        && rows.key()
            .holdsAtEveryPosition(
                position -> rows.key().shows(position, routing.keys().get(position), false));
  }

  private static Rows moved(Rows rows, Move move, JoinRouting routing) {
    return switch (move) {
      case STAY -> Rows.unordered(Layout.PARTITIONED, rows.key());
      case REDISTRIBUTE -> Rows.unordered(Layout.PARTITIONED, HashKey.of(routing.keys()));
      case BROADCAST -> Rows.complete(Site.ALL_NODES);
    };
  }
}
