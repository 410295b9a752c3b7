package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Binds `INSERT`, and the part of `COPY FROM` that is one.
final class InsertBinder {
  private final Context context;

  InsertBinder(Context context) {
    this.context = context;
  }

  BoundQuery bind(Modification.Insert insert, Scope scope, Returning returning) {
    TableDefinition table = new Relations(context).table(insert.target().table(), "INSERT into");
    List<ColumnDefinition> targets = targets(table, insert.columns());
    Plan rows =
        widen(source(insert, new RowValues(context, table), targets, scope), targets, table);
    if (insert.conflict() != null) {
      return new ConflictBinder(context, insert.target(), insert.conflict(), scope)
          .bind(rows, returning);
    }
    List<Column> columns = rows.output();
    return returning.bind(
        returning.row(rows, table, columns),
        table,
        List.of(),
        columns,
        input -> new Plan.Insert(input, table, columns, returning.isWanted()));
  }

  /// The listed columns, or all if none are listed.
  static List<ColumnDefinition> targets(TableDefinition table, List<Name> listed) {
    List<Integer> ordinals =
        ColumnLists.ordinals(listed, table.columnNames(), "relation \"" + table.name() + "\"");
    return listed.isEmpty()
        ? table.columns()
        : ordinals.stream().map(table.columns()::get).toList();
  }

  static List<String> names(List<ColumnDefinition> columns) {
    return columns.stream().map(ColumnDefinition::name).toList();
  }

  /// Puts the source's columns, which are the first of `filled`, in the table's order, with
  /// defaults in those that it lacks.
  Plan widen(Plan source, List<ColumnDefinition> filled, TableDefinition table) {
    RowValues values = new RowValues(context, table);
    List<Expr> given = source.output().stream().<Expr>map(Column::ref).toList();
    return Projection.of(context, source, values.complete(filled, given, 0), values.names());
  }

  static List<Expr> assign(RowValues values, List<Operand> row, List<ColumnDefinition> targets) {
    Expr[] assigned = new Expr[row.size()];
    Arrays.setAll(assigned, i -> values.assign(row.get(i), targets.get(i)));
    return List.of(assigned);
  }

  /// @param offsets where each value stands
  static void checkWidth(List<Integer> offsets, List<Name> listed, List<ColumnDefinition> targets) {
    if (offsets.size() > targets.size()) {
      throw Errors.at(
          offsets.get(targets.size()),
          SqlState.SYNTAX_ERROR,
          "INSERT has more expressions than target columns");
    }
    if (offsets.size() < listed.size()) {
      throw Errors.at(
          listed.get(offsets.size()).offset(),
          SqlState.SYNTAX_ERROR,
          "INSERT has more target columns than expressions");
    }
  }

  /// A plan with the types of the first targets.
  private Plan source(
      Modification.Insert insert, RowValues values, List<ColumnDefinition> targets, Scope scope) {
    if (insert.source() == null) {
      checkWidth(List.of(), insert.columns(), targets);
      return Rows.single().plan();
    }
    if (insert.source() instanceof Query.Values(var written, int offset)) {
      checkWidth(
          written.getFirst().stream().map(Expression::offset).toList(), insert.columns(), targets);
      ValuesBinder binder = new ValuesBinder(context, scope);
      List<List<Expression>> cells =
          written.stream()
              .map(row -> RowValues.inserted(row, targets, insert.overriding()))
              .toList();
      List<List<Operand>> rows = binder.bindRows(new Query.Values(cells, offset), true);
      return binder.plan(
          rows.stream().map(row -> assign(values, row, targets)).toList(), names(targets));
    }
    BoundQuery query = new QueryBinder(context).bind(insert.source(), scope);
    checkWidth(query.results().stream().map(Operand::offset).toList(), insert.columns(), targets);
    List<Expr> row = new ArrayList<>(assign(values, query.results(), targets));
    for (int i = 0; i < row.size(); i++) {
      int offset = query.results().get(i).offset();
      if (RowValues.ignoresValue(targets.get(i), insert.overriding(), offset)) {
        row.set(i, new ColumnSpecs(context).defaultValue(targets.get(i), offset));
      }
    }
    return Projection.of(context, query.plan(), row, names(targets));
  }
}
