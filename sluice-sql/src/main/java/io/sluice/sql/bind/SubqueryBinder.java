package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SortKey;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Binds the expressions that hold a query.
final class SubqueryBinder {
  private final Context context;
  private final Scope scope;
  private final ExpressionBinder binder;
  private final OutputNames names;

  SubqueryBinder(Context context, Scope scope, ExpressionBinder binder, OutputNames names) {
    this.context = context;
    this.scope = scope;
    this.binder = binder;
    this.names = names;
  }

  Expr scalar(Expression.Subquery subquery) {
    BoundQuery query = bind(subquery.query(), 1, subquery.offset());
    names.noteSubquery(subquery, query.names().getFirst());
    return new Expr.ScalarSubquery(query.plan(), new Position(subquery.offset()));
  }

  Expr exists(Expression.Exists exists) {
    Plan plan = bind(exists.query(), -1, exists.offset()).plan();
    return new Expr.Exists(plan, new Position(exists.offset()));
  }

  Expr array(Expression.ArrayQuery array) {
    int offset = array.offset();
    Plan plan = collect(context, bind(array.query(), 1, offset).plan(), offset);
    Expr collected = new Expr.ScalarSubquery(plan, new Position(offset));
    return new Expr.Coalesce(
        List.of(
            collected, ArrayBinder.of(context, List.of(), collected.type().elementType(), offset)));
  }

  /// One row with an array of the rows' values, or NULL if there are none.
  static Plan collect(Context context, Plan rows, int offset) {
    Column value = rows.output().getFirst();
    Overloads.Match match =
        context.overloads.function("array_agg", List.of(new Operand(value.ref(), offset)), offset);
    Column number = context.ids.newColumn("row_number", SqlType.BIGINT);
    AggregateCall call =
        new AggregateCall(
            context.ids.newColumn("array", match.type()),
            match.signature().id(),
            List.of(value),
            false,
            null,
            List.of(new SortKey(number, false, false)),
            List.of(),
            new Position(offset));
    return new Plan.Aggregate(
        new Plan.RowNumber(rows, number), List.of(), List.of(call), Plan.Phase.SINGLE);
  }

  /// `(a, b) = (SELECT x, y ...)`.
  Expr compare(String symbol, PredicateBinder.Side row, Expression.Subquery subquery, int offset) {
    Plan plan = bind(subquery.query(), row.fields().size(), offset).plan();
    return binder.correlated(
        context.correlatedTests.onlyRow(plan, test(symbol, row, plan, offset), offset));
  }

  Expr in(PredicateBinder.Side row, Plan candidates, int offset) {
    binder.countSubquery(offset);
    return binder.correlated(
        context.correlatedTests.anyRow(candidates, test("=", row, candidates, offset), offset));
  }

  Expr quantified(Expression.Quantified quantified) {
    int offset = quantified.offset();
    Optional<Comparison> comparison = Comparisons.ofSymbol(quantified.symbol());
    if (comparison.isPresent() && !(quantified.value() instanceof Expression.Row)) {
      return quantified(quantified, comparison.get());
    }
    PredicateBinder.Side value = binder.predicates().side(quantified.value(), true);
    Plan plan = bind(quantified.query(), value.fields().size(), offset).plan();
    Expr test =
        PredicateBinder.negatedIf(
            quantified.isAll(), test(quantified.symbol(), value, plan, offset));
    return PredicateBinder.negatedIf(
        quantified.isAll(), binder.correlated(context.correlatedTests.anyRow(plan, test, offset)));
  }

  private Expr test(String symbol, PredicateBinder.Side value, Plan query, int offset) {
    List<Supplier<Operand>> columns = new ArrayList<>();
    query.output().forEach(column -> columns.add(() -> new Operand(column.ref(), offset)));
    PredicateBinder.Side row = new PredicateBinder.Side(columns, value.isRow(), offset);
    return PredicateBinder.requireBoolean(
        binder.predicates().apply(symbol, value, row, offset), SqlState.DATATYPE_MISMATCH, offset);
  }

  private Expr quantified(Expression.Quantified test, Comparison operator) {
    int offset = test.offset();
    Operand value = binder.bind(test.value());
    BoundQuery query = bind(test.query(), 1, offset);
    Operand column = new Operand(query.plan().output().getFirst().ref(), offset);
    List<Expr> sides = context.comparisons.unify(operator, value, column, offset);
    Plan plan = Projection.of(context, query.plan(), List.of(sides.getLast()), query.names());
    return PredicateBinder.negatedIf(
        test.isAll(),
        new Expr.AnySubquery(
            sides.getFirst(),
            test.isAll() ? operator.negated() : operator,
            plan,
            new Position(offset)));
  }

  /// @param width how many columns the query must have, or -1
  private BoundQuery bind(Query query, int width, int offset) {
    binder.refuseInDefinition(offset);
    binder.countSubquery(offset);
    BoundQuery bound = new QueryBinder(context).bind(query, scope);
    if (width >= 0 && bound.names().size() != width) {
      throw Errors.at(
          offset,
          SqlState.SYNTAX_ERROR,
          "subquery must return %s",
          width == 1 ? "only one column" : width + " columns");
    }
    return bound;
  }
}
