package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Distribution;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The lists of columns by which a plan's operators want rows together.
final class WantedKeys {
  private final Map<Column, List<List<Column>>> byColumn = new HashMap<>();

  WantedKeys(Plan root) {
    for (Plan node : Plans.preorder(root)) {
      switch (node) {
        case Plan.Aggregate aggregate -> add(aggregate.keys());
        case Plan.Window window -> add(window.partition());
        case Plan.Join join -> {
          add(Nodes.map(join.keys(), Plan.JoinKey::left));
          add(Nodes.map(join.keys(), Plan.JoinKey::right));
        }
        case Plan.Insert insert
            when insert.table().distribution() instanceof Distribution.Hash(var key) ->
            add(Nodes.map(key, insert.columns()::get));
        default -> {}
      }
    }
  }

  /// The parts of a join's keys that some operator also wants.
  List<List<Plan.JoinKey>> subsetsOf(List<Plan.JoinKey> keys) {
    if (keys.size() < 2) {
      return List.of();
    }
    return keys.stream()
        .flatMap(key -> Stream.of(key.left(), key.right()))
        .flatMap(column -> byColumn.getOrDefault(column, List.of()).stream())
        .distinct()
        .map(
            wanted ->
                keys.stream()
                    .filter(key -> wanted.contains(key.left()) || wanted.contains(key.right()))
                    .toList())
        .distinct()
        .toList();
  }

  private void add(List<Column> columns) {
    columns.forEach(
        column -> byColumn.computeIfAbsent(column, _ -> new ArrayList<>()).add(columns));
  }
}
