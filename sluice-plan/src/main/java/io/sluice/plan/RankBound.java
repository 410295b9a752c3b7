package io.sluice.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// A filter's demand that a window's `row_number`, `rank` or `dense_rank` be at most `limit`. The
/// rows that cannot meet it need not be kept.
public record RankBound(WindowCall call, long limit) {
  private static final Set<String> COUNTING = Set.of("row_number", "rank", "dense_rank");

  /// Those among a predicate's terms, tightest first. There is none if a call would miss other
  /// rows, nor for a rank without an order, where all rows are first.
  public static List<RankBound> of(Plan.Window node, Expr predicate) {
    if (!node.calls().stream().allMatch(call -> COUNTING.contains(call.function().name()))) {
      return List.of();
    }
    List<RankBound> bounds = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(predicate)) {
      for (WindowCall call : node.calls()) {
        if (term instanceof Expr.Compare(Comparison operator, Expr left, Expr right)) {
          of(call, left, operator, right).ifPresent(bounds::add);
          of(call, right, operator.mirrored(), left).ifPresent(bounds::add);
        }
      }
    }
    return bounds.stream()
        .filter(bound -> bound.countsRows() || !node.order().isEmpty())
        .sorted(Comparator.comparingLong(RankBound::limit))
        .toList();
  }

  /// Whether it is on `row_number`.
  public boolean countsRows() {
    return call.function().name().equals("row_number");
  }

  private static Optional<RankBound> of(
      WindowCall call, Expr left, Comparison operator, Expr right) {
    if (!left.equals(call.output().ref())
        || !(right instanceof Expr.Literal(_, Long bound))
        || bound < 1) {
      return Optional.empty();
    }
    return switch (operator) {
      case EQUAL, LESS_OR_EQUAL -> Optional.of(new RankBound(call, bound));
      case LESS -> Optional.of(new RankBound(call, Math.max(1, bound - 1)));
      default -> Optional.empty();
    };
  }
}
