package io.sluice.plan;

import io.sluice.plan.function.SequenceCalls;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/// Says where in one plan the order of rows is promised and can be seen.
///
/// Scans, lists of values and sorts give an order. Filters, projections, limits, unions, CTEs,
/// streams and joins that stand for a subquery's value keep it. Results, writes, limits, row
/// numbers and sequences observe it.
public final class RowOrders {
  private final boolean preserveInsertionOrder;
  private final Map<Integer, Plan> definitions = new HashMap<>();
  private final Set<Integer> observedCtes = new HashSet<>();
  private final Set<Plan> promised = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Plan> total = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Plan, Double> limits = new IdentityHashMap<>();
  private final Set<Plan> observed = Collections.newSetFromMap(new IdentityHashMap<>());

  /// Without `preserveInsertionOrder`, only a sort gives an order.
  public RowOrders(Plan root, boolean preserveInsertionOrder) {
    this.preserveInsertionOrder = preserveInsertionOrder;
    findPromises(root);
    findObservers(root, true);
  }

  /// Whether the node's rows have a promised order that something above it can see.
  public boolean mustKeep(Plan node) {
    return promised.contains(node) && observed.contains(node);
  }

  /// Whether something above the node could see an order, if it had one.
  public boolean isObserved(Plan node) {
    return observed.contains(node);
  }

  /// Whether each of the node's rows has a promised place. A union promises the order of its
  /// branches even if some of them have none of their own.
  public boolean isTotal(Plan node) {
    return total.contains(node);
  }

  /// How many of the node's first rows a limit above it needs at most, or infinity.
  public double rowsWanted(Plan node) {
    return limits.getOrDefault(node, Double.POSITIVE_INFINITY);
  }

  private void findPromises(Plan node) {
    if (node instanceof Plan.With with) {
      definitions.put(with.cteId(), with.definition());
    }
    node.inputs().forEach(this::findPromises);
    if (promises(node)) {
      promised.add(node);
      if (leavesNoChoice(node)) {
        total.add(node);
      }
    }
    if (node instanceof Plan.Limit(Plan input, long count, long offset)) {
      findLimited(input, (double) count + offset);
    }
  }

  private boolean leavesNoChoice(Plan node) {
    return switch (node) {
      case Plan.CteScan scan -> total.contains(definitions.get(scan.cteId()));
      case Plan.Sort _, Plan.RowNumber _, Plan.Recursive _, Plan.Window _ -> true;
      case Plan.Join join -> total.contains(join.left());
      case Plan.With with -> total.contains(with.body());
      default -> total.containsAll(node.inputs());
    };
  }

  private void findLimited(Plan node, double rowCount) {
    limits.put(node, rowCount);
    switch (node) {
      case Plan.Project _, Plan.RowNumber _, Plan.UnionAll _ ->
          node.inputs().forEach(input -> findLimited(input, rowCount));
      case Plan.With with -> findLimited(with.body(), rowCount);
      case Plan.Join join when join.kind().keepsLeftOrder() -> findLimited(join.left(), rowCount);
      default -> {}
    }
  }

  private boolean promises(Plan node) {
    return switch (node) {
      case Plan.CteScan scan -> promised.contains(definitions.get(scan.cteId()));
      case Plan.WorkScan _ -> false;
      case Plan.Leaf _ -> preserveInsertionOrder;
      case Plan.Sort _, Plan.RowNumber _, Plan.Recursive _ -> true;
      case Plan.Window window -> window.partition().isEmpty();
      case Plan.Aggregate _, Plan.GroupingSets _ -> false;
      case Plan.Join join -> join.kind().keepsLeftOrder() && promised.contains(join.left());
      case Plan.UnionAll union ->
          preserveInsertionOrder || union.inputs().stream().anyMatch(promised::contains);
      case Plan.With with -> promised.contains(with.body());
      case Plan.Unary unary -> promised.contains(unary.input());
    };
  }

  private void findObservers(Plan node, boolean isObserved) {
    if (isObserved) {
      observed.add(node);
    }
    switch (node) {
      case Plan.CteScan scan -> {
        if (isObserved) {
          observedCtes.add(scan.cteId());
        }
      }
      case Plan.Leaf _ -> {}
      case Plan.Join join -> {
        findObservers(join.left(), isObserved && join.kind().keepsLeftOrder());
        findObservers(join.right(), false);
      }
      case Plan.With with -> {
        findObservers(with.body(), isObserved);
        findObservers(with.definition(), observedCtes.contains(with.cteId()));
      }
      case Plan.UnionAll union -> union.inputs().forEach(input -> findObservers(input, isObserved));
      case Plan.Recursive recursive -> {
        findObservers(recursive.seed(), isObserved);
        findObservers(recursive.step(), false);
      }
      case Plan.Unary unary -> findObservers(unary.input(), observesInput(unary, isObserved));
    }
  }

  private static boolean observesInput(Plan.Unary node, boolean isObserved) {
    return switch (node) {
      case Plan.Aggregate _, Plan.GroupingSets _, Plan.Window _, Plan.Sort _ -> false;
      case Plan.Limit _, Plan.RowNumber _, Plan.Insert _, Plan.Export _, Plan.Output _ -> true;
      case Plan.Stream(_, _, Routing.Gather(var keys)) -> isObserved || !keys.isEmpty();
      case Plan.Delete delete -> isObserved && delete.returning();
      case Plan.Project project -> isObserved || !SequenceCalls.in(project).isEmpty();
      case Plan.Filter _, Plan.Expand _, Plan.Stream _, Plan.Share _ -> isObserved;
    };
  }
}
