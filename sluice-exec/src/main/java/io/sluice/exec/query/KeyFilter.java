package io.sluice.exec.query;

import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.Gate;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// A join's promise that it drops every probe row whose `column` is not among its build's keys. It
/// travels down the probe side to the scans that produce the column.
record KeyFilter(Column column, HashJoin join, int keyIndex, Gate built) {
  /// The filters that apply to an input, given each column's sources there.
  static List<KeyFilter> mapped(List<KeyFilter> filters, Function<Column, List<Column>> sources) {
    List<KeyFilter> mapped = new ArrayList<>();
    for (KeyFilter filter : filters) {
      for (Column source : sources.apply(filter.column)) {
        mapped.add(new KeyFilter(source, filter.join, filter.keyIndex, filter.built));
      }
    }
    return mapped;
  }

  static List<KeyFilter> on(List<KeyFilter> filters, List<Column> columns) {
    return filters.stream().filter(filter -> columns.contains(filter.column)).toList();
  }

  static List<KeyFilter> below(List<KeyFilter> filters, Plan.Project project) {
    return mapped(
        filters,
        column ->
            project.assignments().stream()
                .filter(
                    each -> each.column().equals(column) && each.value() instanceof Expr.ColumnRef)
                .map(each -> ((Expr.ColumnRef) each.value()).column())
                .toList());
  }

  /// A filter may go to a side that is extended with NULLs too: the row that loses its match gets a
  /// NULL in the column, and is dropped above all the same.
  static List<KeyFilter> below(List<KeyFilter> filters, Plan.Join join, Plan side) {
    if (join.kind() == JoinKind.SINGLE && side == join.right()) {
      return List.of();
    }
    boolean keysAreEqual =
        join.kind() == JoinKind.INNER
            || join.kind() == JoinKind.SEMI
            || join.kind() == JoinKind.RIGHT_SEMI;
    List<Column> output = side.output();
    return mapped(
        filters,
        column -> {
          Set<Column> equal = new LinkedHashSet<>(List.of(column));
          for (Plan.JoinKey key : keysAreEqual ? join.keys() : List.<Plan.JoinKey>of()) {
            if (key.left().equals(column) || key.right().equals(column)) {
              Collections.addAll(equal, key.left(), key.right());
            }
          }
          return equal.stream().filter(output::contains).toList();
        });
  }
}
