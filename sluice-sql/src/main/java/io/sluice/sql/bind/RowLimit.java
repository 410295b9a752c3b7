package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Operand;
import java.util.List;

/// A query's `LIMIT`, `FETCH` and `OFFSET`. Constants make a [Plan.Limit]; other values and `WITH
/// TIES` make a filter on each row's number or rank.
final class RowLimit {
  private static final Expr.Literal NONE = new Expr.Literal(SqlType.BIGINT, null);

  private final Context context;
  private final Query.Ordered written;
  private final Expr count;
  private final Expr skip;
  private final boolean withTies;

  RowLimit(Context context, Scope scope, Query.Ordered written) {
    this.context = context;
    this.written = written;
    Query.Limit limit = written.limit();
    this.withTies = limit != null && limit.withTies();
    if (limit != null && withTies && limit.count() instanceof Expression.Null) {
      throw Errors.at(
          limit.count().offset(),
          SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE,
          "row count cannot be null in FETCH FIRST ... WITH TIES clause");
    }
    this.skip = written.skip() == null ? NONE : bind(context, scope, Clause.OFFSET, written.skip());
    this.count = limit == null ? NONE : bind(context, scope, Clause.LIMIT, limit.count());
  }

  /// Binds a value that is computed once for all rows of the scope's query.
  static Operand bindOnce(Context context, Scope scope, Clause clause, Expression written) {
    int uses = scope.uses().size();
    Operand value = new ExpressionBinder(context, scope, clause).bind(written);
    if (scope.uses().size() > uses) {
      throw Errors.at(
          scope.uses().get(uses).offset(),
          SqlState.INVALID_COLUMN_REFERENCE,
          "argument of %s must not contain variables",
          clause.description());
    }
    if (!Exprs.isVolatile(value.expr())) {
      return value;
    }
    Plan once =
        Projection.of(
            context, Rows.single().plan(), List.of(value.expr()), List.of(OutputNames.NONE));
    return value.with(new Expr.ScalarSubquery(once, new Position(value.offset())));
  }

  private static Expr bind(Context context, Scope scope, Clause clause, Expression written) {
    int offset = written.offset();
    Expr value =
        context.casts.require(
            bindOnce(context, scope, clause, written), SqlType.BIGINT, clause.description());
    Expr.Literal constant =
        Errors.placing(offset, () -> context.casts.evaluate(value)).orElse(null);
    if (constant == null) {
      String check = clause == Clause.LIMIT ? "check_limit" : "check_offset";
      return context.overloads.function(check, List.of(new Operand(value, offset)), offset).call();
    }
    if (constant.value() instanceof Long rows && rows < 0) {
      throw Errors.at(
          offset,
          clause == Clause.LIMIT
              ? SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE
              : SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE,
          "%s must not be negative",
          clause.description());
    }
    return constant;
  }

  /// Whether [#filter] does some of the work.
  boolean filters() {
    return withTies || !isConstant();
  }

  private boolean isConstant() {
    return count instanceof Expr.Literal && skip instanceof Expr.Literal;
  }

  /// The part that comes before the sort.
  Plan filter(Plan input, List<SortKey> order) {
    if (!filters()) {
      return input;
    }
    if (isConstant()) {
      WindowCall rank = Windows.counting(context, Windows.RANK);
      long last = constant(skip, 0) + constant(count, Plan.UNLIMITED);
      Expr isKept =
          new Expr.Compare(
              Comparison.LESS_OR_EQUAL,
              rank.output().ref(),
              bigint(last < 0 ? Plan.UNLIMITED : last));
      return new Plan.Filter(new Plan.Window(input, List.of(), order, null, List.of(rank)), isKept);
    }
    WindowCall number = Windows.counting(context, Windows.ROW_NUMBER);
    WindowCall place = withTies ? Windows.counting(context, Windows.RANK) : number;
    Plan numbered =
        order.isEmpty()
            ? new Plan.RowNumber(input, number.output())
            : new Plan.Window(
                input, List.of(), order, null, withTies ? List.of(number, place) : List.of(number));
    Projection bounds = Projection.extending(context, numbered);
    Expr skipped = bounds.append(new Expr.Coalesce(List.of(skip, bigint(0))), "offset").ref();
    Expr kept =
        bounds.append(new Expr.Coalesce(List.of(count, bigint(Plan.UNLIMITED))), "limit").ref();
    Operand position = new Operand(place.output().ref(), written.offset());
    Expr afterSkipped =
        context
            .overloads
            .operator("-", List.of(position, position.with(skipped)), written.offset())
            .call();
    return new Plan.Filter(
        bounds.build(),
        Exprs.and(
            List.of(
                new Expr.Compare(Comparison.GREATER, number.output().ref(), skipped),
                new Expr.Compare(Comparison.GREATER, kept, bigint(0)),
                new Expr.Compare(Comparison.LESS_OR_EQUAL, afterSkipped, kept))));
  }

  /// The part that comes last.
  Plan cut(Plan input) {
    if (!isConstant()) {
      return input;
    }
    long rows = constant(count, Plan.UNLIMITED);
    long kept = withTies && rows > 0 ? Plan.UNLIMITED : rows;
    long skipped = constant(skip, 0);
    // OFFSET 0 stays: it is how one keeps an outer filter from running on the query's inputs.
    boolean isFence = written.skip() instanceof Expression.Numeral;
    return kept == Plan.UNLIMITED && skipped == 0 && !isFence
        ? input
        : new Plan.Limit(input, kept, skipped);
  }

  private static long constant(Expr value, long ifNull) {
    return value instanceof Expr.Literal(_, Long rows) ? rows : ifNull;
  }

  private static Expr bigint(long value) {
    return new Expr.Literal(SqlType.BIGINT, value);
  }
}
