package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/// Binds the values that a statement gives a table's columns.
final class RowValues {
  private final Context context;
  private final TableDefinition table;

  RowValues(Context context, TableDefinition table) {
    this.context = context;
    this.table = table;
  }

  List<String> names() {
    return table.columnNames();
  }

  /// Puts the column's default in the place of `DEFAULT`.
  static Expression orDefault(Expression value, ColumnDefinition column) {
    if (!(value instanceof Expression.Default(int offset))) {
      return value;
    }
    String text = column.defaultValue();
    return text == null
        ? new Expression.Null(offset)
        : new Expression.Stored(
            Parser.expression(text, offset), column.defaultSources(), column.identity() != null);
  }

  /// What an `INSERT` stores of the values that it lists. Those beyond the columns stay as they
  /// are.
  static List<Expression> inserted(
      List<Expression> row, List<ColumnDefinition> columns, Modification.Overriding overriding) {
    Expression[] cells = row.toArray(Expression[]::new);
    for (int i = 0; i < Math.min(cells.length, columns.size()); i++) {
      int offset = cells[i].offset();
      boolean isIgnored =
          !(cells[i] instanceof Expression.Default)
              && ignoresValue(columns.get(i), overriding, offset);
      cells[i] = orDefault(isIgnored ? new Expression.Default(offset) : cells[i], columns.get(i));
    }
    return List.of(cells);
  }

  /// Whether an identity column numbers a row that has a value for it. It may refuse the value.
  static boolean ignoresValue(
      ColumnDefinition column, Modification.Overriding overriding, int offset) {
    if (column.identity() == ColumnDefinition.Identity.ALWAYS
        && overriding == Modification.Overriding.NOTHING) {
      throw generatedAlways("cannot insert a non-DEFAULT value into column \"%s\"", column, offset)
          .hint("Use OVERRIDING SYSTEM VALUE to override.");
    }
    return column.identity() != null && overriding == Modification.Overriding.USER_VALUE;
  }

  private static SluiceException generatedAlways(
      String message, ColumnDefinition column, int offset) {
    return Errors.at(offset, SqlState.GENERATED_ALWAYS, message, column.name())
        .detail(
            "Column \"%s\" is an identity column defined as GENERATED ALWAYS."
                .formatted(column.name()));
  }

  Expr assign(Operand value, ColumnDefinition column) {
    return context.casts.assign(value, column, Coercion.ASSIGNMENT);
  }

  /// A whole row, with defaults for the columns that are not filled.
  List<Expr> complete(List<ColumnDefinition> filled, List<Expr> values, int offset) {
    ExpressionBinder defaults = new ExpressionBinder(context, Scope.empty(context), Clause.DEFAULT);
    Map<ColumnDefinition, Expr> row = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      row.put(filled.get(i), values.get(i));
    }
    return table.columns().stream()
        .map(
            column ->
                row.containsKey(column)
                    ? row.get(column)
                    : assign(
                        defaults.bind(orDefault(new Expression.Default(offset), column)), column))
        .toList();
  }

  /// The row that `SET` makes of the old one.
  ///
  /// @param joinRow takes a subquery whose one row gives several columns
  List<Expr> updated(
      List<Expr> old,
      List<Modification.Assignment> assignments,
      Scope scope,
      Consumer<Plan> joinRow) {
    List<Expr> row = new ArrayList<>(old);
    Set<String> assigned = new HashSet<>();
    for (Modification.Assignment assignment : assignments) {
      List<ColumnDefinition> columns = new ArrayList<>();
      for (Name name : assignment.columns()) {
        columns.addAll(InsertBinder.targets(table, List.of(name)));
        if (!assigned.add(name.text())) {
          throw Errors.at(
              name.offset(),
              SqlState.SYNTAX_ERROR,
              "multiple assignments to same column \"%s\"",
              name.text());
        }
      }
      List<Operand> values = bind(assignment, columns, scope, joinRow);
      for (int i = 0; i < columns.size(); i++) {
        Expression written =
            assignment.isRow() && assignment.value() instanceof Expression.Row(var fields, _)
                ? fields.get(i)
                : assignment.value();
        if (columns.get(i).identity() == ColumnDefinition.Identity.ALWAYS
            && !(written instanceof Expression.Default)) {
          throw generatedAlways(
              "column \"%s\" can only be updated to DEFAULT", columns.get(i), written.offset());
        }
        row.set(table.columns().indexOf(columns.get(i)), assign(values.get(i), columns.get(i)));
      }
    }
    return row;
  }

  List<Operand> bindAll(List<Expression> values, List<ColumnDefinition> columns, Scope scope) {
    ExpressionBinder binder = new ExpressionBinder(context, scope, Clause.UPDATE);
    return IntStream.range(0, values.size())
        .mapToObj(i -> binder.bind(orDefault(values.get(i), columns.get(i))))
        .toList();
  }

  private List<Operand> bind(
      Modification.Assignment assignment,
      List<ColumnDefinition> columns,
      Scope scope,
      Consumer<Plan> joinRow) {
    if (!assignment.isRow()) {
      return bindAll(List.of(assignment.value()), columns, scope);
    }
    return switch (assignment.value()) {
      case Expression.Row(var fields, int offset) -> {
        requireWidth(fields.size(), columns, offset);
        yield bindAll(fields, columns, scope);
      }
      case Expression.Subquery(Query query, int offset) -> {
        BoundQuery row = new QueryBinder(context).bind(query, scope);
        requireWidth(row.names().size(), columns, offset);
        joinRow.accept(row.plan());
        yield row.plan().output().stream().map(each -> new Operand(each.ref(), offset)).toList();
      }
      default ->
          throw Errors.at(
              assignment.value().offset(),
              SqlState.FEATURE_NOT_SUPPORTED,
              "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression");
    };
  }

  private static void requireWidth(int width, List<ColumnDefinition> columns, int offset) {
    if (width != columns.size()) {
      throw Errors.at(
          offset, SqlState.SYNTAX_ERROR, "number of columns does not match number of values");
    }
  }
}
