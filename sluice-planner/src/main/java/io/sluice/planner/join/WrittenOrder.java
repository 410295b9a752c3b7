package io.sluice.planner.join;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Tuning;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// What `join_collapse_limit` keeps of the explicit `JOIN`s. As in PostgreSQL, a join's two inputs
/// are ordered together only while they have at most that many items between them.
final class WrittenOrder {
  /// The columns of the leaves of each input that is ordered by itself.
  private final List<Set<Column>> apart = new ArrayList<>();

  WrittenOrder(List<Plan.Join> written, int limit) {
    if (limit == Tuning.NO_COLLAPSE_LIMIT) {
      return;
    }
    Map<Set<Column>, Integer> items = new HashMap<>();
    for (Plan.Join join : written) {
      Set<Column> left = leafColumns(join.left());
      Set<Column> right = leafColumns(join.right());
      int count = items.getOrDefault(left, 1) + items.getOrDefault(right, 1);
      if (count > limit) {
        Collections.addAll(apart, left, right);
      }
      items.put(leafColumns(join), count > limit ? 2 : count);
    }
  }

  /// The sets of relations that must be joined before any other joins them.
  List<Long> setsOf(JoinGraph graph) {
    if (apart.isEmpty()) {
      return List.of();
    }
    List<Set<Column>> leaves = Nodes.map(graph.relations, each -> leafColumns(each.plan()));
    return Nodes.map(
        apart,
        columns ->
            IntStream.range(0, leaves.size())
                .filter(i -> !Collections.disjoint(columns, leaves.get(i)))
                .mapToLong(i -> 1L << i)
                .sum());
  }

  private static Set<Column> leafColumns(Plan plan) {
    return Plans.preorder(plan).stream()
        .filter(Plan.Leaf.class::isInstance)
        .flatMap(leaf -> leaf.output().stream())
        .collect(Collectors.toSet());
  }
}
