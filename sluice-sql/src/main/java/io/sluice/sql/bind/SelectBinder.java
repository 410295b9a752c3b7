package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Binds one `SELECT` with its `ORDER BY`. From the bottom, the plan has:
///
///     FROM, WHERE, grouping, HAVING, row number, outputs and sort keys, DISTINCT, sort, outputs
final class SelectBinder {
  /// A sort key: the output at an index, or else a value of its own.
  private record Key(Query.SortItem item, int output, Operand value) {}

  private final Context context;
  private final Query.Select select;
  private final Rows source;
  private final Scope scope;
  private final Aggregation aggregation;
  private final ExpressionBinder binder;

  SelectBinder(Context context, Query.Select select, Rows source, Scope outer) {
    this.context = context;
    this.select = select;
    this.source = source;
    this.scope = outer.with(source);
    this.aggregation = new Aggregation(context, scope);
    this.binder = new ExpressionBinder(context, scope, Clause.SELECT, aggregation);
  }

  BoundQuery bind(List<Query.SortItem> order) {
    rejectStarWithoutFrom();
    Outputs outputs = Outputs.bind(select.items(), scope, binder);
    context.grow(outputs.names().size(), select.offset());
    Plan plan = source.plan();
    if (select.where() != null) {
      ExpressionBinder where = new ExpressionBinder(context, scope, Clause.WHERE);
      plan = context.sharedValues.filter(plan, where.condition(select.where(), "WHERE"));
    }
    Expr having =
        select.having() == null
            ? null
            : new ExpressionBinder(context, scope, Clause.HAVING, aggregation)
                .condition(select.having(), "HAVING");
    List<Key> keys = new ArrayList<>();
    for (Query.SortItem item : order) {
      int output = outputs.find(item.key(), "ORDER BY");
      keys.add(
          new Key(
              item, output, output < 0 ? binder.bind(item.key()) : outputs.values().get(output)));
    }
    if (having != null || !select.groupBy().isEmpty() || aggregation.hasAggregates()) {
      Map<Expr, String> groupKeys = new LinkedHashMap<>();
      bindGroupKeys(select.groupBy(), outputs, groupKeys);
      plan = aggregation.group(plan, groupKeys);
    }
    if (having != null) {
      plan = context.sharedValues.filter(plan, aggregation.overGroups(having));
    }
    return outputs.computedBy(project(aggregation.numberRows(plan), outputs, keys));
  }

  private void rejectStarWithoutFrom() {
    for (Query.Item item : select.items()) {
      if (select.from().isEmpty()
          && item.value() instanceof Expression.Star(var qualifier, int offset)
          && qualifier.isEmpty()) {
        throw Errors.at(
            offset, SqlState.SYNTAX_ERROR, "SELECT * with no tables specified is not valid");
      }
    }
  }

  private void bindGroupKeys(List<Expression> keys, Outputs outputs, Map<Expr, String> bound) {
    ExpressionBinder grouping = new ExpressionBinder(context, scope, Clause.GROUP_BY);
    for (Expression key : keys) {
      if (key instanceof Expression.Row row) {
        bindGroupKeys(row.fields(), outputs, bound);
        continue;
      }
      boolean isInput =
          key instanceof Expression.Reference(var parts) && scope.hasOwnColumn(parts.getLast());
      int output = isInput ? -1 : outputs.find(key, "GROUP BY");
      Operand value = output < 0 ? grouping.bind(key) : outputs.values().get(output);
      aggregation.checkKey(value);
      String name = output < 0 ? grouping.outputName(key) : outputs.names().get(output);
      bound.putIfAbsent(context.casts.known(value), name);
    }
  }

  private Plan project(Plan input, Outputs outputs, List<Key> keys) {
    Projection projection = new Projection(context, input);
    List<Column> columns = new ArrayList<>();
    for (Operand value : outputs.values()) {
      columns.add(projection.append(computable(value), outputs.names().get(columns.size())));
    }
    Map<Column, SortKey> sortKeys = new LinkedHashMap<>();
    for (Key key : keys) {
      Column column = key.output() < 0 ? sortColumn(key, projection) : columns.get(key.output());
      sortKeys.putIfAbsent(
          column, new SortKey(column, key.item().descending(), key.item().nullsFirst()));
    }
    Plan plan = projection.build();
    if (select.isDistinct()) {
      plan = new Plan.Aggregate(plan, List.copyOf(columns), List.of(), Plan.Phase.SINGLE);
    }
    if (sortKeys.isEmpty()) {
      return plan;
    }
    Plan sorted = new Plan.Sort(plan, List.copyOf(sortKeys.values()), Plan.UNLIMITED);
    return Projection.of(
        context, sorted, columns.stream().<Expr>map(Column::ref).toList(), outputs.names());
  }

  private Column sortColumn(Key key, Projection projection) {
    Expr value = computable(key.value());
    Column column = projection.find(value);
    if (column == null && select.isDistinct()) {
      throw Errors.at(
          key.value().offset(),
          SqlState.INVALID_COLUMN_REFERENCE,
          "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
    }
    return column == null ? projection.append(value, binder.outputName(key.item().key())) : column;
  }

  private Expr computable(Operand value) {
    return aggregation.overGroups(context.casts.known(value));
  }
}
