package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds infix operators, `BETWEEN`, `IN` lists and `IS NULL`, over single values and over rows.
final class PredicateBinder {
  /// A value, or the fields of a row. Each use of one asks for it anew.
  record Side(List<Supplier<Operand>> fields, boolean isRow, int offset) {}

  /// A list of this many rows is joined by hash rather than tried row by row.
  private static final int MIN_ROWS_TO_JOIN = 32;

  private final Context context;
  private final Scope scope;
  private final ExpressionBinder binder;

  PredicateBinder(Context context, Scope scope, ExpressionBinder binder) {
    this.context = context;
    this.scope = scope;
    this.binder = binder;
  }

  Expr infix(Expression.Infix infix) {
    String symbol = infix.symbol();
    int offset = infix.offset();
    Expr ofTables = binder.rows().compare(infix);
    if (ofTables != null) {
      return ofTables;
    }
    if (!(infix.left() instanceof Expression.Row)) {
      return context.operators.infix(
          symbol, binder.bind(infix.left()), binder.bind(infix.right()), offset);
    }
    if (infix.right() instanceof Expression.Subquery subquery
        && !symbol.equals(Comparison.DISTINCT.symbol())) {
      return binder.subqueries().compare(symbol, side(infix.left(), true), subquery, offset);
    }
    boolean isReused = Comparisons.ofSymbol(symbol).filter(PredicateBinder::orders).isPresent();
    return apply(symbol, side(infix.left(), isReused), side(infix.right(), isReused), offset);
  }

  Expr isNull(Expression.IsNull test) {
    List<Expr> terms = new ArrayList<>();
    List<Operand> columns = binder.rows().columns(test.operand());
    for (Operand value :
        columns != null
            ? columns
            : side(test.operand(), false).fields().stream().map(Supplier::get).toList()) {
      // The test says nothing of a parameter's type.
      Expr isNull =
          new Expr.IsNull(
              value.isNull() ? new Expr.Literal(SqlType.TEXT, null) : context.casts.known(value));
      terms.add(test.isNegated() ? new Expr.Not(isNull) : isNull);
    }
    return Exprs.and(terms);
  }

  Expr between(Expression.Between between) {
    Side value = side(between.value(), true);
    boolean reusesBounds = between.isSymmetric() || value.isRow();
    Side low = side(between.low(), reusesBounds);
    Side high = side(between.high(), reusesBounds);
    Expr ascending = within(value, low, high, between.offset());
    return between.isSymmetric()
        ? new Expr.Or(List.of(ascending, within(value, high, low, between.offset())))
        : ascending;
  }

  private Expr within(Side value, Side low, Side high, int offset) {
    return new Expr.And(List.of(apply(">=", value, low, offset), apply("<=", value, high, offset)));
  }

  Expr in(Expression.In in) {
    if (in.value() instanceof Expression.Row) {
      return rowIn(in);
    }
    Comparisons comparisons = context.comparisons;
    Operand value = binder.bind(in.value());
    List<Operand> constants = new ArrayList<>();
    List<Operand> varying = new ArrayList<>();
    for (Expression written : in.candidates()) {
      int uses = scope.uses().size();
      Operand candidate = binder.bind(written);
      (scope.uses().size() == uses ? constants : varying).add(candidate);
    }
    List<List<Operand>> groups =
        comparisons.groupCandidates(value, constants, varying, in.offset());
    if (groups.size() == 1) {
      return comparisons.inList(value, groups.getFirst(), in.offset());
    }
    Supplier<Operand> repeated = binder.reusable(in.value());
    return new Expr.Or(
        groups.stream()
            .map(group -> comparisons.inList(repeated.get(), group, in.offset()))
            .toList());
  }

  private Expr rowIn(Expression.In in) {
    int offset = in.offset();
    Side row = side(in.value(), in.candidates().size() > 1);
    List<Side> candidates = in.candidates().stream().map(each -> side(each, false)).toList();
    Plan table = candidates.size() < MIN_ROWS_TO_JOIN ? null : table(row, candidates, offset);
    return table == null
        ? Exprs.or(candidates.stream().map(each -> apply("=", row, each, offset)).toList())
        : binder.subqueries().in(row, table, offset);
  }

  /// The candidates as `VALUES`, if each field's are constants that compare in one type.
  private @Nullable Plan table(Side row, List<Side> candidates, int offset) {
    int width = row.fields().size();
    if (!candidates.stream().allMatch(each -> each.isRow() && each.fields().size() == width)) {
      return null;
    }
    List<Column> columns = new ArrayList<>();
    List<List<Expr>> cells = new ArrayList<>();
    for (Supplier<Operand> field : row.fields()) {
      List<Operand> written =
          candidates.stream().map(each -> each.fields().get(columns.size()).get()).toList();
      List<Expr> constants = context.comparisons.asColumn(field.get(), written, offset);
      if (constants == null) {
        return null;
      }
      cells.add(constants);
      columns.add(context.ids.newColumn("column" + cells.size(), constants.getFirst().type()));
    }
    return new Plan.Values(
        List.copyOf(columns),
        IntStream.range(0, candidates.size())
            .mapToObj(i -> cells.stream().map(column -> column.get(i)).toList())
            .toList());
  }

  Side side(Expression expression, boolean isReused) {
    List<Supplier<Operand>> fields = new ArrayList<>();
    for (Expression field :
        expression instanceof Expression.Row row ? row.fields() : List.of(expression)) {
      List<Operand> spread =
          expression instanceof Expression.Row && field instanceof Expression.Star
              ? binder.rows().columns(field)
              : null;
      if (spread != null) {
        spread.forEach(column -> fields.add(() -> column));
      } else if (isReused) {
        fields.add(binder.reusable(field));
      } else {
        Operand bound = binder.bind(field);
        fields.add(() -> bound);
      }
    }
    return new Side(fields, expression instanceof Expression.Row, expression.offset());
  }

  Expr apply(String symbol, Side left, Side right, int offset) {
    if (left.isRow() != right.isRow()) {
      throw Errors.unsupported((left.isRow() ? left : right).offset(), "a row as a value");
    }
    if (!left.isRow()) {
      return field(symbol, left, right, 0, offset);
    }
    Comparison operator =
        Comparisons.ofSymbol(symbol)
            .orElseThrow(() -> Errors.unsupported(offset, "operator " + symbol + " for rows"));
    int width = left.fields().size();
    if (width != right.fields().size()) {
      throw Errors.at(
          offset, SqlState.SYNTAX_ERROR, "unequal number of entries in row expressions");
    }
    if (width == 0) {
      throw Errors.unsupported(offset, "a comparison of rows without fields");
    }
    if (orders(operator)) {
      return lexicographic(symbol, left, right, offset);
    }
    List<Expr> terms =
        IntStream.range(0, width).mapToObj(i -> field(symbol, left, right, i, offset)).toList();
    return operator == Comparison.EQUAL ? Exprs.and(terms) : Exprs.or(terms);
  }

  /// The first pair of fields that is not known to be equal decides.
  private Expr lexicographic(String symbol, Side left, Side right, int offset) {
    int last = left.fields().size() - 1;
    List<Expr.When> branches = new ArrayList<>();
    for (int i = 0; i < last; i++) {
      Expr isEqual = field("=", left, right, i, offset);
      branches.add(
          new Expr.When(
              new Expr.Compare(Comparison.DISTINCT, isEqual, Expr.TRUE),
              field(symbol, left, right, i, offset)));
    }
    Expr otherwise = field(symbol, left, right, last, offset);
    return branches.isEmpty() ? otherwise : new Expr.Case(List.copyOf(branches), otherwise);
  }

  private Expr field(String symbol, Side left, Side right, int index, int offset) {
    return context.operators.infix(
        symbol, left.fields().get(index).get(), right.fields().get(index).get(), offset);
  }

  private static boolean orders(Comparison operator) {
    return operator.mirrored() != operator;
  }

  /// `ALL` is true where no `ANY` of the opposite test is.
  static Expr negatedIf(boolean isAll, Expr test) {
    return isAll ? new Expr.Not(test) : test;
  }

  static Expr requireBoolean(Expr test, SqlState state, int offset) {
    if (test.type().kind() != TypeKind.BOOLEAN) {
      throw Errors.at(offset, state, "the operator of ANY or ALL must yield a boolean");
    }
    return test;
  }
}
