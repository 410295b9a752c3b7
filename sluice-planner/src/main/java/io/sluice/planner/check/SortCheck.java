package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.plan.WindowKeys;
import io.sluice.planner.check.Rows.Layout;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/// Checks sorts and windows.
final class SortCheck {
  private static final Set<String> COUNTING = Set.of("row_number", "rank", "dense_rank");
  private static final Set<String> SHARES = Set.of("percent_rank", "cume_dist");
  private static final Set<String> OF_OTHER_ROWS =
      Set.of("lag", "lead", "first_value", "last_value", "nth_value");

  /// Windows and top-Ns over each node's own rows, which drop only what a later filter would.
  private final Set<Plan> earlyCuts = Collections.newSetFromMap(new IdentityHashMap<>());

  private final PlacementChecker checker;
  private final GroupCheck groups;

  SortCheck(PlacementChecker checker, GroupCheck groups) {
    this.checker = checker;
    this.groups = groups;
  }

  /// Comes before the filter's input is checked.
  void noteFilter(Plan.Filter filter) {
    if (!(filter.input() instanceof Plan.Window window
        && window.input() instanceof Plan.Stream(Plan sent, _, _)
        && window.calls().stream().allMatch(call -> COUNTING.contains(call.function().name())))) {
      return;
    }
    List<Column> partition = WindowKeys.partition(window);
    if (sent instanceof Plan.Sort top
        && partition.isEmpty()
        && top.keys().equals(WindowKeys.rowOrder(window))
        && lastRank(filter.predicate(), window, "row_number") <= top.limit()) {
      earlyCuts.add(top);
    } else if (sent instanceof Plan.Filter(Plan.Window early, Expr test)
        && early.calls().size() == 1
        && WindowKeys.partition(early).equals(partition)
        && early.order().equals(window.order())
        && Objects.equals(early.sequence(), window.sequence())
        && test instanceof Expr.Compare(Comparison operator, Expr rank, Expr.Literal(_, Long limit))
        && operator == Comparison.LESS_OR_EQUAL
        && rank.equals(early.calls().getFirst().output().ref())
        && lastRank(filter.predicate(), window, early.calls().getFirst().function().name())
            <= limit) {
      earlyCuts.add(early);
    }
  }

  Rows sort(Plan.Sort sort, Site site) {
    Rows input = groups.cut(sort, earlyCuts.contains(sort) ? Plan.UNLIMITED : sort.limit(), site);
    require(
        input.layout() != Layout.COPIED || !earlyCuts.contains(sort),
        sort,
        "replicas could keep different rows");
    return input.withOrder(isRanged(sort, sort.keys()), sort.keys());
  }

  Rows window(Plan.Window node, Site site) {
    Rows input = checker.finished(node.input(), site);
    require(input.layout() != Layout.COPIED, node, "replicas could order peers differently");
    Rows output = Rows.unordered(input.layout(), input.key());
    if (input.layout() == Layout.TOGETHER) {
      return output;
    }
    List<SortKey> order = WindowKeys.rowOrder(node);
    if (WindowKeys.partition(node).isEmpty() && (order.isEmpty() || isRanged(node, order))) {
      require(
          node.calls().stream().allMatch(call -> followsFromTotals(call, node)),
          node,
          "a call needs rows of other nodes");
      return output.withOrder(true, List.of());
    }
    require(
        earlyCuts.contains(node) || input.keepsTogether(node.partition()),
        node,
        "a partition's rows may be on several nodes");
    return output;
  }

  private static boolean isRanged(Plan.Unary node, List<SortKey> order) {
    if (node.input() instanceof Plan.Stream(_, _, Routing.Range(var keys))) {
      require(keys.equals(order), node, "the ranges are of another order");
      return true;
    }
    return false;
  }

  private static boolean followsFromTotals(WindowCall call, Plan.Window node) {
    String name = call.function().name();
    if (COUNTING.contains(name) || SHARES.contains(name)) {
      return true;
    }
    if (name.equals("ntile")) {
      return WindowKeys.constant(node.input(), call.arguments().getFirst()) != null;
    }
    Frame.Reach end = call.frame().end().reach();
    return !OF_OTHER_ROWS.contains(name)
        && call.frame().start().reach() == Frame.Reach.UNBOUNDED_PRECEDING
        && (end == Frame.Reach.CURRENT_ROW || end == Frame.Reach.UNBOUNDED_FOLLOWING)
        && call.frame().exclusion() == Frame.Exclusion.NO_OTHERS;
  }

  /// No row with a greater value of the window's function passes the predicate. It is a `double` so
  /// that it can be infinite.
  private static double lastRank(Expr predicate, Plan.Window window, String function) {
    List<Expr> ranks =
        window.calls().stream()
            .filter(call -> call.function().name().equals(function))
            .<Expr>map(call -> call.output().ref())
            .toList();
    double last = Double.POSITIVE_INFINITY;
    for (Expr term : Exprs.conjuncts(predicate)) {
      if (term instanceof Expr.Compare(Comparison operator, Expr left, Expr right)) {
        if (ranks.contains(left)) {
          last = Math.min(last, greatest(operator, right));
        } else if (ranks.contains(right)) {
          last = Math.min(last, greatest(operator.mirrored(), left));
        }
      }
    }
    return last;
  }

  private static double greatest(Comparison operator, Expr bound) {
    if (!(bound instanceof Expr.Literal(_, Long value))) {
      return Double.POSITIVE_INFINITY;
    }
    return switch (operator) {
      case EQUAL, LESS_OR_EQUAL -> value.doubleValue();
      case LESS -> value.doubleValue() - 1;
      default -> Double.POSITIVE_INFINITY;
    };
  }
}
