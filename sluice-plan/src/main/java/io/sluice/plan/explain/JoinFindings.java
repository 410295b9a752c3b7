package io.sluice.plan.explain;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/// Finds joins whose condition, method or sides are wrong.
record JoinFindings(Inquiry inquiry) {
  /// How many times the rows of the probe side make a build side too large.
  private static final long LOPSIDED = 10;

  /// A nested loop tries about so many pairs in the time that a hash join takes for one row.
  private static final long PAIRS_PER_ROW = 1000;

  void checkCondition(Plan.Join join) {
    if (!join.keys().isEmpty()) {
      join.keys().forEach(key -> checkCast(join, key));
    } else if (join.residual().equals(Expr.TRUE)) {
      checkProduct(join);
    } else {
      checkNestedLoop(join);
    }
  }

  void checkSides(Plan.Join join) {
    long build = inquiry.counts.of(join.right());
    long probe = inquiry.counts.unfiltered(join.left());
    boolean canSwap = !join.kind().keepsLeftOrder() && join.kind() != JoinKind.NULL_AWARE_ANTI;
    if (join.keys().isEmpty()
        || !canSwap
        || !inquiry.isLarge(build)
        || build < LOPSIDED * probe
        || inquiry.counts.isCutShort(join.left())
        || inquiry.counts.isRepeated(join)
        || inquiry.wasMisled(join)) {
      return;
    }
    String swapped = "(%s %s)".formatted(tree(join.right()), tree(join.left()));
    inquiry.report(
        Finding.Kind.LARGE_BUILD,
        join,
        "it builds on %d rows and probes with %d".formatted(build, probe),
        inquiry.hintNames(join).isEmpty()
            ? "store the smaller side in a temporary table, and join that"
            : "/*+ leading(%s) */".formatted(swapped));
  }

  /// A side's joins as `leading` writes them, in the order that they have.
  private String tree(Plan side) {
    List<String> names = inquiry.hintNames(side);
    if (names.size() <= 1) {
      return String.join("", names);
    }
    return side instanceof Plan.Join join
        ? "(%s %s)".formatted(tree(join.left()), tree(join.right()))
        : tree(side.inputs().getLast());
  }

  private void checkProduct(Plan.Join join) {
    long left = inquiry.counts.of(join.left());
    long right = inquiry.counts.of(join.right());
    if (join.kind() != JoinKind.INNER
        || Math.min(left, right) <= 1
        || isWrittenOut(join.left())
        || isWrittenOut(join.right())
        || inquiry.counts.isRepeated(join)
        || isLinkedAbove(join) && !inquiry.isLarge(inquiry.counts.of(join))) {
      return;
    }
    ExprPrinter printer = inquiry.plan.printer();
    String example = "";
    for (Column own : join.left().output().reversed()) {
      for (Column other : join.right().output()) {
        if (own.name().equals(other.name())
            && own.type().equals(other.type())
            && !printer.print(own).equals(printer.print(other))) {
          example = ", such as " + printer.print(own) + " = " + printer.print(other);
        }
      }
    }
    inquiry.report(
        Finding.Kind.CARTESIAN_PRODUCT,
        join,
        "each of %d rows is paired with each of %d".formatted(left, right),
        "add the join condition" + example);
  }

  /// Pairing rows with a list of values is no mistake.
  private static boolean isWrittenOut(Plan side) {
    return Plans.preorder(side).stream()
        .allMatch(part -> !(part instanceof Plan.Leaf) || part instanceof Plan.Values);
  }

  /// Whether the planner chose to pair two tables that the statement joins with a third.
  private boolean isLinkedAbove(Plan.Join product) {
    Set<Column> compared = new HashSet<>();
    for (Plan above = product; above != null; above = inquiry.plan.parent(above)) {
      if (above instanceof Plan.Join join) {
        join.keys().forEach(key -> Collections.addAll(compared, key.left(), key.right()));
        compared.addAll(Exprs.columns(join.residual()));
      }
    }
    return product.inputs().stream()
        .allMatch(side -> side.output().stream().anyMatch(compared::contains));
  }

  private void checkNestedLoop(Plan.Join join) {
    long left = inquiry.counts.of(join.left());
    long right = inquiry.counts.of(join.right());
    long work = Math.max(Math.max(left, right), (long) ((double) left * right / PAIRS_PER_ROW));
    if (Math.min(left, right) > 1
        && inquiry.isLarge(work)
        && Exprs.conjuncts(join.residual()).stream().anyMatch(term -> isEquality(join, term))) {
      inquiry.report(
          Finding.Kind.NESTED_LOOP,
          join,
          "each of %d rows is compared with each of %d".formatted(left, right),
          Objects.requireNonNullElse(
              inquiry.hint("hashjoin", join, ""), "remove the hint that forbids a hash join"));
    }
  }

  private static boolean isEquality(Plan.Join join, Expr term) {
    return term instanceof Expr.Compare(var operator, var first, var second)
        && (operator == Comparison.EQUAL || operator == Comparison.NOT_DISTINCT)
        && (isOver(first, join.left()) && isOver(second, join.right())
            || isOver(first, join.right()) && isOver(second, join.left()));
  }

  private static boolean isOver(Expr operand, Plan side) {
    Set<Column> columns = Exprs.columns(operand);
    return !columns.isEmpty() && side.output().containsAll(columns);
  }

  /// A cast matters where rows move, since a cast column says nothing of where its rows are.
  private void checkCast(Plan.Join join, Plan.JoinKey key) {
    if (join.inputs().stream().noneMatch(side -> inquiry.producerOf(side) instanceof Plan.Stream)) {
      return;
    }
    Expr left = definition(join.left(), key.left());
    Expr right = definition(join.right(), key.right());
    ExprPrinter printer = inquiry.plan.printer();
    for (List<Expr> pair : List.of(List.of(left, right), List.of(right, left))) {
      if (pair.getFirst() instanceof Expr.Cast cast
          && !cast.isExplicit()
          && !TableRead.keepsHash(cast)
          && cast.input() instanceof Expr.ColumnRef(Column column)) {
        Expr other =
            pair.getLast() instanceof Expr.Cast own && !own.isExplicit()
                ? own.input()
                : pair.getLast();
        inquiry.report(
            Finding.Kind.CAST_ON_KEY,
            join,
            "%s is cast from %s to %s, which hashes differently"
                .formatted(printer.print(column), column.type(), cast.type()),
            "if the cast loses nothing, join on %s = CAST(%s AS %s)"
                .formatted(printer.print(column), printer.print(other), column.type()));
        return;
      }
    }
  }

  /// What computes the column below the node, or else the column itself.
  private static Expr definition(Plan node, Column column) {
    for (Plan part : Plans.preorder(node)) {
      if (part instanceof Plan.Project project) {
        for (Plan.Assignment assignment : project.assignments()) {
          if (assignment.column().equals(column) && !assignment.value().equals(column.ref())) {
            return assignment.value() instanceof Expr.ColumnRef(Column source)
                ? definition(project.input(), source)
                : assignment.value();
          }
        }
      }
    }
    return column.ref();
  }
}
