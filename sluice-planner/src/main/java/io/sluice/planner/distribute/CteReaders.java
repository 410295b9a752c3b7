package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// What the scans of each CTE ask of it.
final class CteReaders {
  private final Map<Integer, Integer> counts = new HashMap<>();

  /// For each column of a scan, and each copy of one, the scan's column.
  private final Map<Column, Column> scanned = new HashMap<>();

  private final Map<Column, Column> sources = new HashMap<>();

  /// For each column of a definition, the scans' columns that are joined or grouped on.
  private final Map<Column, Set<Column>> usedAsKeys = new HashMap<>();

  CteReaders(Plan root) {
    Plans.preorder(root).reversed().forEach(this::note);
  }

  int count(Plan.With with) {
    return counts.getOrDefault(with.cteId(), 0);
  }

  /// The column that most readers would redistribute on, if there are several that would.
  Optional<Column> commonKey(Plan.With with) {
    return with.definition().output().stream()
        .filter(column -> usesAsKey(column) > 1)
        .max(Comparator.comparingInt(this::usesAsKey));
  }

  private int usesAsKey(Column column) {
    return usedAsKeys.getOrDefault(column, Set.of()).size();
  }

  /// A node's inputs come before it.
  private void note(Plan node) {
    switch (node) {
      case Plan.CteScan scan -> {
        counts.merge(scan.cteId(), 1, Integer::sum);
        for (int i = 0; i < scan.output().size(); i++) {
          scanned.put(scan.output().get(i), scan.output().get(i));
          sources.put(scan.output().get(i), scan.sources().get(i));
        }
      }
      case Plan.Project project -> {
        for (Plan.Assignment assignment : project.assignments()) {
          if (assignment.value() instanceof Expr.ColumnRef(Column source)
              && scanned.containsKey(source)) {
            scanned.put(assignment.column(), scanned.get(source));
          }
        }
      }
      case Plan.Join join ->
          join.keys().forEach(key -> List.of(key.left(), key.right()).forEach(this::noteKey));
      case Plan.Aggregate aggregate -> aggregate.keys().forEach(this::noteKey);
      case Plan.Window window -> window.partition().forEach(this::noteKey);
      default -> {}
    }
  }

  private void noteKey(Column key) {
    Column origin = scanned.get(key);
    if (origin != null) {
      usedAsKeys
          .computeIfAbsent(requireNonNull(sources.get(origin)), _ -> new HashSet<>())
          .add(origin);
    }
  }
}
