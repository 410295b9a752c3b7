package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.JoinRouting.Role;
import io.sluice.plan.JoinTerms;
import io.sluice.plan.JoinTerms.Input;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.NullKeys;
import io.sluice.plan.JoinTerms.Size;
import io.sluice.plan.JoinTerms.Skew;
import io.sluice.plan.JoinTerms.Way;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import io.sluice.planner.estimate.Estimator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One planned way to join two spread inputs, in the two forms that leave choices to the nodes.
///
/// The free form may take any way and split keys, and so promises no placement. The other keeps the
/// planned way's placement, and pays for the skew that this may cost. What lies above decides.
final class NegotiatedJoin {
  /// Breaks a tie in favour of the free form.
  private static final double PRICE_OF_PROMISE = 1 + 1e-9;

  private final Cluster cluster;
  private final Plan.Join join;
  private final JoinPaths paths;
  private final JoinAlternatives alternatives;
  private final Way planned;
  private final List<Way> others;
  private final Size probeSize;
  private final Size buildSize;
  private final KeySkew probeKeys;
  private final KeySkew buildKeys;

  /// @param isFixed whether the way must not change
  NegotiatedJoin(
      JoinPaths paths,
      JoinFacts facts,
      JoinAlternatives alternatives,
      Way planned,
      boolean isFixed) {
    this.paths = paths;
    this.alternatives = alternatives;
    this.planned = planned;
    cluster = alternatives.cluster();
    join = alternatives.join();
    probeSize = facts.size(true);
    buildSize = thinnedTo(alternatives.right().bytes(), facts.size(false));
    others =
        isFixed || !(couldMoveMuch() || couldPassBroadcastLimit())
            ? List.of()
            : alternatives.all().stream().filter(way -> !way.equals(planned)).toList();
    probeKeys = facts.skew(true, alternatives.leftKeys());
    buildKeys = facts.skew(false, alternatives.rightKeys());
  }

  List<Candidate> candidates(Candidate plain) {
    Spread promised = (Spread) plain.placement();
    List<Way> ways = worthChoosing(others);
    Skew probeSkew = treatment(ways, Role.PROBE, probeKeys, maySplitProbe(), true, 0, Skew.NONE);
    Skew buildSkew =
        treatment(
            ways,
            Role.BUILD,
            buildKeys,
            join.kind().mayCopyLeft(),
            true,
            probeRowsPerKey(),
            probeSkew);
    boolean spreadsKeys = spreads(probeSkew) || spreads(buildSkew);
    boolean keepsPlacement = !spreadsKeys && ways.stream().allMatch(way -> keeps(way, promised));
    Candidate free = candidate(ways, probeSkew, buildSkew, List.of());
    if (keepsPlacement) {
      return List.of(free);
    }
    boolean obeysHint =
        planned.probe() == Move.REDISTRIBUTE && spreads(probeSkew) && !probeKeys.hints().isEmpty()
            || planned.build() == Move.REDISTRIBUTE
                && spreads(buildSkew)
                && !buildKeys.hints().isEmpty();
    return obeysHint || promised.key().isEmpty()
        ? List.of(free.at(Spread.SCATTERED))
        : List.of(free.at(Spread.SCATTERED), promising(promised));
  }

  /// Ways that would leave the rows elsewhere are kept only where the estimates are to be feared.
  private Candidate promising(Spread promised) {
    List<Column> resultKeys = exactKey(promised);
    boolean mayMoveResult =
        !resultKeys.isEmpty()
            && (probeSize.isGuess() || buildSize.isGuess() || couldPassBroadcastLimit());
    List<Way> ways =
        worthChoosing(
            others.stream()
                .filter(way -> mayMoveResult || keeps(way, promised))
                .map(way -> keeps(way, promised) ? way : alternatives.withResultMoved(way))
                .toList());
    Candidate candidate =
        candidate(
            ways,
            treatment(ways, Role.PROBE, probeKeys, false, false, 0, Skew.NONE),
            treatment(ways, Role.BUILD, buildKeys, false, false, 0, Skew.NONE),
            ways.stream().anyMatch(way -> way.result() != Move.STAY) ? resultKeys : List.of());
    return candidate.under(
        candidate.plan(), candidate.bytes(), candidate.cost() * (PRICE_OF_PROMISE - 1));
  }

  /// @param resultKeys empty if the joined rows never move
  private Candidate candidate(
      List<Way> ways, Skew probeSkew, Skew buildSkew, List<Column> resultKeys) {
    Candidate left = alternatives.left();
    Candidate right = alternatives.right();
    Candidate joined =
        paths.joined(
            skewed(alternatives.movedLeft(planned), planned.probe(), probeKeys, probeSkew),
            skewed(alternatives.movedRight(planned), planned.build(), buildKeys, buildSkew));
    if (ways.size() == 1 && !isActive(probeSkew) && !isActive(buildSkew)) {
      return joined;
    }
    JoinTerms terms = terms(ways, probeSkew, buildSkew);
    Plan plan =
        Plans.withInputs(
            join,
            List.of(
                stream(left.plan(), Role.PROBE, alternatives.leftKeys(), terms),
                stream(right.plan(), Role.BUILD, alternatives.rightKeys(), terms)));
    return joined.under(
        resultKeys.isEmpty() ? plan : stream(plan, Role.RESULT, resultKeys, terms),
        joined.bytes(),
        0);
  }

  private JoinTerms terms(List<Way> ways, Skew probeSkew, Skew buildSkew) {
    boolean filters = cluster.tuning().runtimeFilter() && join.kind().dropsUnmatchedLeft();
    double probeKeyCount =
        join.keys().stream()
            .filter(key -> filters && !key.nullsEqual())
            .mapToDouble(key -> cluster.estimator().column(join.left(), key.left()).domain())
            .max()
            .orElse(0);
    return new JoinTerms(
        ways,
        new Input(probeSize, probeSkew),
        new Input(buildSize, buildSkew),
        probeKeyCount * buildSize.rowBytes(),
        cluster.tuning().broadcastLimit());
  }

  /// The planned way, and with it the others if any sizes within the bounds would favour one.
  private List<Way> worthChoosing(List<Way> besides) {
    List<Way> ways = Stream.concat(Stream.of(planned), besides.stream()).toList();
    JoinTerms terms = terms(ways, Skew.NONE, Skew.NONE);
    boolean couldChange =
        corners(probeSize)
            .anyMatch(
                probe ->
                    corners(buildSize)
                        .anyMatch(build -> !terms.choose(probe, build).equals(planned)));
    return couldChange ? ways : List.of(planned);
  }

  /// @param mayKeepNulls whether rows with NULL keys may stay off their hash's node
  private Skew treatment(
      List<Way> ways,
      Role role,
      KeySkew keys,
      boolean maySplit,
      boolean mayKeepNulls,
      double minKeyRows,
      Skew other) {
    if (ways.stream().noneMatch(way -> way.of(role) == Move.REDISTRIBUTE)) {
      return Skew.NONE;
    }
    JoinKind kind = join.kind();
    boolean isPreserved =
        role == Role.PROBE
            ? !kind.dropsUnmatchedLeft()
            : kind.hasTrailingRows() && kind != JoinKind.RIGHT_SEMI;
    NullKeys nullKeys =
        !isPreserved ? NullKeys.DROP : mayKeepNulls ? NullKeys.KEEP_LOCAL : NullKeys.HASH;
    Skew skew = keys.treatment(maySplit, nullKeys, minKeyRows, other.knownKeys());
    if (planned.of(role) == Move.REDISTRIBUTE && (skew.splitsKeys() || skew.expectsNulls())) {
      keys.hints().forEach(cluster.planning().hints()::use);
    }
    return skew;
  }

  /// Copies of build rows cannot tell their original that they were matched. But if the key alone
  /// decides a match, and its hash stands for no other, one probe row of each hot key can.
  private boolean maySplitProbe() {
    return join.kind().mayCopyRight()
        || join.residual().equals(Expr.TRUE)
            && join.keys().size() == 1
            && !join.keys().getFirst().nullsEqual()
            && join.keys().getFirst().left().type().kind().isInteger();
  }

  private double probeRowsPerKey() {
    Estimator estimator = cluster.estimator();
    return estimator.rows(join.left()) / estimator.groups(join.left(), alternatives.leftKeys());
  }

  /// The redistributed input, with the cost of the balance that it is expected to have.
  private Candidate skewed(Candidate moved, Move move, KeySkew keys, Skew skew) {
    if (move != Move.REDISTRIBUTE) {
      return moved;
    }
    double share = keys.busiestShare(skew, moved.busiestShare());
    double moreBytes = moved.bytes() * (share - moved.busiestShare()) * (1 - cluster.evenShare());
    return new Candidate(
        moved.plan(),
        moved.placement(),
        moved.bytes(),
        share,
        moved.cost() + Costs.NETWORK * moreBytes);
  }

  private boolean keeps(Way way, Spread promised) {
    Placement placement =
        paths.joined(alternatives.movedLeft(way), alternatives.movedRight(way)).placement();
    return ((Spread) placement).appendedTo(promised).equals(promised);
  }

  /// Whether the planned way could send enough rows for another to be worth having.
  private boolean couldMoveMuch() {
    return mostRowsSent(planned.probe(), probeSize) + mostRowsSent(planned.build(), buildSize)
        >= (double) cluster.tuning().streamMinRows();
  }

  private double mostRowsSent(Move move, Size size) {
    int copies =
        switch (move) {
          case STAY -> 0;
          case REDISTRIBUTE -> 1;
          case BROADCAST -> cluster.nodeCount() - 1;
        };
    return copies * size.most() / size.rowBytes();
  }

  private boolean couldPassBroadcastLimit() {
    Size copied = planned.probe() == Move.BROADCAST ? probeSize : buildSize;
    return !planned.isByKey() && copied.most() > (double) cluster.tuning().broadcastLimit();
  }

  /// The filters of higher joins may leave fewer rows than the input has by itself.
  private static Size thinnedTo(double bytes, Size size) {
    return bytes < size.expected()
        ? new Size(bytes, 0, size.most(), size.rowBytes(), size.isGuess())
        : size;
  }

  /// For each part of the key a column that always holds it, or none if a part lacks one.
  private List<Column> exactKey(Spread spread) {
    List<Column> key =
        IntStream.range(0, spread.key().size())
            .boxed()
            .flatMap(
                part ->
                    join.output().stream()
                        .filter(column -> spread.holds(part, column, true))
                        .limit(1))
            .toList();
    return key.size() == spread.key().size() ? key : List.of();
  }

  private static Stream<Double> corners(Size size) {
    return Stream.of(size.least(), size.likely(), size.most());
  }

  private static boolean spreads(Skew skew) {
    return skew.splitsKeys() || skew.nullKeys() == NullKeys.KEEP_LOCAL;
  }

  private static boolean isActive(Skew skew) {
    return skew.splitsKeys() || skew.nullKeys() != NullKeys.HASH;
  }

  private static Plan stream(Plan input, Role role, List<Column> keys, JoinTerms terms) {
    return new Plan.Stream(input, Site.ALL_NODES, new JoinRouting(role, keys, terms));
  }
}
