package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.planner.check.HashKey.Witness;
import io.sluice.planner.check.Rows.Layout;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Verifies that joining each node's rows by themselves gives every result row exactly once.
record JoinCheck(Plan.Join join, Rows left, Rows right) {
  /// Which rows the join puts out for their own sake, and not as half of a matching pair. Such a
  /// row must be on one node, together with all the rows that decide its fate.
  private enum Judged {
    NEITHER,
    LEFT,
    RIGHT,
    BOTH
  }

  static Rows check(PlacementChecker checker, Plan.Join join, Site site) {
    if (join.inputs().stream()
        .anyMatch(input -> input instanceof Plan.Stream(_, _, JoinRouting _))) {
      return NegotiatedCheck.check(checker, join, site);
    }
    return new JoinCheck(
            join, checker.finished(join.left(), site), checker.finished(join.right(), site))
        .check();
  }

  Rows check() {
    boolean leftIsSplit = left.layout() == Layout.PARTITIONED;
    boolean rightIsSplit = right.layout() == Layout.PARTITIONED;
    boolean hasGlobalBatches = join.kind().keepsLeftOrder() && left.hasGlobalBatches();
    if (!leftIsSplit && !rightIsSplit) {
      return Rows.unordered(left.layout(), HashKey.NONE).withOrder(hasGlobalBatches, List.of());
    }
    require(leftIsSplit || !isJudged(Judged.LEFT), join, "every node would judge each left row");
    require(rightIsSplit || !isJudged(Judged.RIGHT), join, "every node would judge each right row");
    if (join.right() instanceof Plan.Stream(_, _, Routing.NullAware(var key))) {
      checkAnnounced(key);
    } else if (leftIsSplit && rightIsSplit) {
      // A left row of a null-aware join also meets right rows with another last key.
      int exact = join.keys().size() - (isNullAware() ? 1 : 0);
      require(
          areColocated(right.key(), join.keys().stream().limit(Math.max(exact, 0)).toList()),
          join,
          isNullAware()
              ? "a null-aware join needs all right rows that a left row can meet"
              : "matching rows may be on different nodes");
    }
    require(
        !(join.left() instanceof Plan.Stream(_, _, Routing.NullAware _)),
        join,
        "its left stream repeats rows");
    int size = (leftIsSplit ? left : right).key().size();
    return Rows.unordered(Layout.PARTITIONED, new HashKey(size, witnesses()))
        .withOrder(hasGlobalBatches, List.of());
  }

  /// The stream adds one right row and one NULL key to each node's own rows. That says all about
  /// the others only if the join asks nothing else of them.
  private void checkAnnounced(Column key) {
    require(isNullAware(), join, "its right stream repeats rows");
    require(
        join.keys().size() == 1 && join.residual().equals(Expr.TRUE),
        join,
        "one right row cannot stand for those of other nodes");
    require(
        areColocated(HashKey.of(List.of(key)), join.keys()),
        join,
        "matching rows may be on different nodes");
  }

  private boolean isNullAware() {
    return join.kind() == JoinKind.NULL_AWARE_ANTI || join.kind() == JoinKind.NULL_AWARE_MARK;
  }

  private boolean isJudged(Judged side) {
    Judged judged =
        switch (join.kind()) {
          case INNER -> Judged.NEITHER;
          case LEFT, SEMI, ANTI, SINGLE, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI -> Judged.LEFT;
          case RIGHT, RIGHT_SEMI, RIGHT_ANTI -> Judged.RIGHT;
          case FULL -> Judged.BOTH;
        };
    return judged == side || judged == Judged.BOTH;
  }

  private boolean areColocated(HashKey rightKey, List<Plan.JoinKey> keys) {
    return left.key().size() == rightKey.size()
        && left.key()
            .holdsAtEveryPosition(
                position -> keys.stream().anyMatch(key -> equates(position, key, rightKey)));
  }

  private boolean equates(int position, Plan.JoinKey key, HashKey rightKey) {
    return HashFamilies.areAlike(key.left().type(), key.right().type())
        && left.key().shows(position, key.left(), key.nullsEqual())
        && rightKey.shows(position, key.right(), key.nullsEqual());
  }

  private Set<Witness> witnesses() {
    Set<Witness> known = new HashSet<>(left.key().witnesses());
    known.addAll(right.key().witnesses());
    if (!join.kind().outputsLeft() || !join.kind().outputsRight()) {
      return known;
    }
    for (Plan.JoinKey key : join.keys()) {
      if (HashFamilies.areAlike(key.left().type(), key.right().type())) {
        if (!isJudged(Judged.RIGHT)) {
          addPartner(known, key.left(), key.right(), key.nullsEqual());
        }
        if (!isJudged(Judged.LEFT)) {
          addPartner(known, key.right(), key.left(), key.nullsEqual());
        }
      }
    }
    Set<Column> padded = new HashSet<>();
    if (isJudged(Judged.LEFT)) {
      padded.addAll(join.right().output());
    }
    if (isJudged(Judged.RIGHT)) {
      padded.addAll(join.left().output());
    }
    return known.stream()
        .map(
            witness ->
                padded.contains(witness.column())
                    ? new Witness(witness.position(), witness.column(), false)
                    : witness)
        .collect(Collectors.toSet());
  }

  /// Under plain `=` neither column is NULL in a matching pair, so the partner is exact.
  private static void addPartner(
      Set<Witness> known, Column column, Column partner, boolean nullsEqual) {
    for (Witness witness : List.copyOf(known)) {
      if (witness.column().equals(column)) {
        known.add(new Witness(witness.position(), partner, witness.isExact() || !nullsEqual));
      }
    }
  }
}
