package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.ColumnDefinition;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// Checks what later stages assume of a bound plan: it is a tree, each column is in reach where it
/// is read, and every type is as the plan's records promise.
final class WellFormed {
  private final Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private WellFormed() {}

  static void check(Plan plan) {
    new WellFormed().check(plan, Set.of());
  }

  private void check(Plan plan, Set<Column> outer) {
    assertThat(seen.add(plan)).as("a node stands once").isTrue();
    Set<Column> inputs = new HashSet<>();
    for (Plan input : plan.inputs()) {
      Set<Column> around = new HashSet<>(outer);
      if (plan instanceof Plan.Join join
          && (join.kind() == JoinKind.INNER || join.kind() == JoinKind.LEFT)) {
        around.addAll(inputs);
      }
      check(input, around);
      assertThat(Set.copyOf(input.output())).hasSameSizeAs(input.output());
      inputs.addAll(input.output());
    }
    Set<Column> visible = new HashSet<>(outer);
    visible.addAll(inputs);
    switch (plan) {
      case Plan.Filter filter -> check(filter.predicate(), SqlType.BOOLEAN, visible);
      case Plan.Join join -> check(join.residual(), SqlType.BOOLEAN, visible);
      case Plan.Project project ->
          project.assignments().forEach(a -> check(a.value(), a.column().type(), visible));
      case Plan.Values(var output, var rows) ->
          rows.forEach(
              row ->
                  IntStream.range(0, row.size())
                      .forEach(i -> check(row.get(i), output.get(i).type(), Set.of())));
      case Plan.Aggregate groups -> checkGroups(groups.keys(), groups.calls(), inputs);
      case Plan.GroupingSets groups -> checkGroups(groups.keys(), groups.calls(), inputs);
      case Plan.Window window -> assertThat(inputs.containsAll(window.reads())).isTrue();
      case Plan.Expand expand ->
          expand.calls().forEach(call -> assertThat(inputs.containsAll(call.arguments())).isTrue());
      case Plan.Recursive recursive ->
          assertThat(Column.types(recursive.output()))
              .isEqualTo(Column.types(recursive.seedSources()))
              .isEqualTo(Column.types(recursive.stepSources()));
      case Plan.Sort sort -> sort.keys().forEach(key -> assertThat(inputs).contains(key.column()));
      case Plan.UnionAll(_, var sources, var output) ->
          sources.forEach(
              source -> assertThat(Column.types(source)).isEqualTo(Column.types(output)));
      case Plan.Insert insert ->
          assertThat(Column.types(insert.columns()))
              .isEqualTo(insert.table().columns().stream().map(ColumnDefinition::type).toList());
      default -> {}
    }
  }

  private void check(Expr expr, SqlType type, Set<Column> visible) {
    if (!expr.type().equals(type) || type.kind() == TypeKind.UNKNOWN) {
      throw new AssertionError(expr + " where " + type + " is due");
    }
    switch (expr) {
      case Expr.ColumnRef(Column column) -> assertThat(visible).contains(column);
      case Expr.Call call -> assertThat(call.function().name()).doesNotContain(" ");
      case Expr.Compare(_, var left, var right) -> checkAlike(left, right);
      case Expr.InList(var value, var candidates) -> candidates.forEach(c -> checkAlike(value, c));
      case Expr.Case choice ->
          choice.branches().forEach(b -> assertThat(b.result().type()).isEqualTo(type));
      case Expr.AnySubquery any ->
          assertThat(Column.types(any.query().output())).containsExactly(any.value().type());
      case Expr.ScalarSubquery scalar -> assertThat(scalar.query().output()).hasSize(1);
      default -> {}
    }
    if (expr instanceof Expr.Subquery subquery) {
      check(subquery.query(), visible);
    }
    Exprs.children(expr).forEach(child -> check(child, child.type(), visible));
  }

  private static void checkGroups(
      List<Column> keys, List<AggregateCall> calls, Set<Column> inputs) {
    assertThat(inputs.containsAll(keys)).isTrue();
    for (AggregateCall call : calls) {
      assertThat(inputs.containsAll(call.arguments())).isTrue();
      assertThat(call.filter() == null || inputs.contains(call.filter())).isTrue();
      call.order().forEach(key -> assertThat(inputs).contains(key.column()));
    }
  }

  private static void checkAlike(Expr left, Expr right) {
    TypeKind a = left.type().kind();
    TypeKind b = right.type().kind();
    if (a != b && !(a.isInteger() && b.isInteger()) && !(a.isString() && b.isString())) {
      throw new AssertionError(a + " is compared with " + b);
    }
  }
}
