package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Binds one `SELECT` with its `ORDER BY` and limits. From the bottom, the plan has:
///
///     FROM, WHERE, grouping, HAVING, windows, and then what [ResultSteps] adds
final class SelectBinder {
  private final Context context;
  private final Query.Select select;
  private final Rows source;
  private final Scope scope;
  private final Aggregation aggregation;
  private final ExpressionBinder binder;

  /// The outputs' values. An unknown literal becomes text once it serves as a key.
  private final List<Operand> values = new ArrayList<>();

  /// For each constant group key, the output that it is.
  private final Map<Expr, Integer> constantKeys = new HashMap<>();

  SelectBinder(Context context, Query.Select select, Rows source, Scope outer) {
    this.context = context;
    this.select = select;
    this.source = source;
    this.scope = outer.with(source);
    this.aggregation = new Aggregation(context, scope);
    this.binder = new ExpressionBinder(context, scope, Clause.SELECT, aggregation);
  }

  boolean hasAggregates() {
    return aggregation.hasAggregates();
  }

  BoundQuery bind(Query.Ordered ordered) {
    rejectStarWithoutFrom();
    scope.acceptAggregates(aggregation);
    select.windows().forEach(aggregation.windows()::define);
    Outputs outputs = Outputs.bind(select.items(), scope, binder);
    values.addAll(outputs.values());
    context.grow(values.size(), select.offset());
    scope.acceptAggregates(null);
    Plan plan = source.plan();
    if (select.where() != null) {
      ExpressionBinder where = new ExpressionBinder(context, scope, Clause.WHERE);
      plan = context.sharedValues.filter(plan, where.condition(select.where(), "WHERE"));
    }
    scope.acceptAggregates(aggregation);
    Expr having =
        select.having() == null
            ? null
            : new ExpressionBinder(context, scope, Clause.HAVING, aggregation)
                .condition(select.having(), "HAVING");
    List<ResultSteps.Key> order = new ArrayList<>();
    for (Query.SortItem item : ordered.order()) {
      order.add(key(item, outputs, "ORDER BY"));
      checkSortKey(order.getLast(), ordered.query());
    }
    List<ResultSteps.Key> distinctOn =
        select.distinctOn().stream()
            .map(key -> key(new Query.SortItem(key, false, false), outputs, "DISTINCT ON"))
            .toList();
    scope.acceptAggregates(null);
    if (having != null || select.groupBy() != null || aggregation.hasAggregates()) {
      ExpressionBinder keys = new ExpressionBinder(context, scope, Clause.GROUP_BY);
      plan =
          aggregation.group(
              plan, new GroupKeys(context, select.groupBy(), key -> groupKey(key, outputs, keys)));
    }
    if (select.isDistinct()) {
      for (int i = 0; i < values.size(); i++) {
        Operand value = asKey(i);
        Comparisons.requireEquality(value.type(), value.offset());
      }
    }
    RowLimit limit = new RowLimit(context, scope, ordered);
    if (having != null) {
      plan = context.sharedValues.filter(plan, aggregation.overGroups(having));
    }
    SetCalls sets = new SetCalls(context);
    plan = aggregation.windows().compute(plan, sets);
    List<Expr> computed = new ArrayList<>();
    values.forEach(value -> computed.add(aggregation.overGroups(context.casts.known(value))));
    constantKeys.forEach(
        (key, output) -> {
          if (output >= 0) {
            computed.set(output, aggregation.asGrouped(key));
          }
        });
    ResultSteps steps =
        new ResultSteps(
            context,
            scope,
            sets,
            select.isDistinct(),
            overGroups(distinctOn),
            overGroups(order),
            limit);
    return new Outputs(outputs.names(), values, outputs.indexes())
        .computedBy(steps.plan(plan, computed, outputs.names()));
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

  private Operand asKey(int output) {
    Operand value = values.get(output);
    values.set(output, value.with(context.casts.known(value)));
    return values.get(output);
  }

  private ResultSteps.Key key(Query.SortItem item, Outputs outputs, String construct) {
    int output = outputs.find(item.key(), construct);
    Operand value = output < 0 ? binder.bindKey(item.key()) : asKey(output);
    String name = output < 0 ? binder.outputName(item.key()) : outputs.names().get(output);
    return new ResultSteps.Key(
        output, SortValue.of(context, value, item), name, item.key().offset());
  }

  private static void checkSortKey(ResultSteps.Key key, Query sorted) {
    if (key.output() < 0 && sorted instanceof Query.SetOperation) {
      throw Errors.at(
              key.offset(),
              SqlState.FEATURE_NOT_SUPPORTED,
              "invalid UNION/INTERSECT/EXCEPT ORDER BY clause")
          .hint("Only result column names can be used, not expressions or functions.");
    }
  }

  private List<ResultSteps.Key> overGroups(List<ResultSteps.Key> keys) {
    return keys.stream()
        .map(key -> key.output() < 0 ? key.with(aggregation.overGroups(key.sort().value())) : key)
        .toList();
  }

  private GroupKeys.Key groupKey(Expression key, Outputs outputs, ExpressionBinder keys) {
    boolean isInput =
        key instanceof Expression.Reference(var parts) && scope.hasOwnColumn(parts.getLast());
    int output = isInput ? -1 : outputs.find(key, "GROUP BY");
    Operand value = output < 0 ? keys.bind(key) : asKey(output);
    aggregation.checkKey(value);
    Comparisons.requireEquality(value.type(), key.offset());
    if (value.expr() instanceof Expr.Literal) {
      constantKeys.putIfAbsent(
          context.casts.known(value),
          output < 0 ? Operand.exprs(values).indexOf(value.expr()) : output);
    }
    return new GroupKeys.Key(
        context.casts.known(value),
        output < 0 ? keys.outputName(key) : outputs.names().get(output));
  }
}
