package io.sluice.plan;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/// The columns whose values matter to a plan. Any other column is only sorted or grouped by, so
/// other values in the same order would give the same answer.
public final class ReadValues {
  private final Set<Column> read = new HashSet<>();

  public ReadValues(Plan root) {
    read.addAll(root.output());
    visit(root);
  }

  public boolean contains(Column column) {
    return read.contains(column);
  }

  /// Readers come before what they read.
  private void visit(Plan node) {
    switch (node) {
      case Plan.CteScan scan -> {
        for (int i = 0; i < scan.output().size(); i++) {
          copy(scan.sources().get(i), scan.output().get(i));
        }
      }
      case Plan.Project project -> {
        for (Plan.Assignment assignment : project.assignments()) {
          if (assignment.value() instanceof Expr.ColumnRef(Column source)) {
            copy(source, assignment.column());
          } else {
            read.addAll(Exprs.columns(assignment.value()));
          }
        }
      }
      case Plan.Filter filter -> read.addAll(Exprs.columns(filter.predicate()));
      case Plan.Join join -> {
        join.keys().forEach(key -> Collections.addAll(read, key.left(), key.right()));
        read.addAll(Exprs.columns(join.residual()));
      }
      case Plan.Aggregate aggregate ->
          aggregate.calls().forEach(call -> read.addAll(call.arguments()));
      case Plan.Window window -> {
        // A RANGE frame measures distances in its order.
        window.order().forEach(key -> read.add(key.column()));
        window.calls().forEach(call -> read.addAll(call.reads()));
      }
      case Plan.Expand expand -> expand.calls().forEach(call -> read.addAll(call.arguments()));
      case Plan.Leaf _,
          Plan.With _,
          Plan.Sort _,
          Plan.Limit _,
          Plan.RowNumber _,
          Plan.Stream _,
          Plan.Share _ -> {}
      case Plan.UnionAll _,
          Plan.Recursive _,
          Plan.GroupingSets _,
          Plan.Write _,
          Plan.Export _,
          Plan.Output _ ->
          node.inputs().forEach(input -> read.addAll(input.output()));
    }
    node.inputs().reversed().forEach(this::visit);
  }

  private void copy(Column source, Column target) {
    if (read.contains(target)) {
      read.add(source);
    }
  }
}
