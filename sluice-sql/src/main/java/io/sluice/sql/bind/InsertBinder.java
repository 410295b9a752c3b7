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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds `INSERT`, and the part of `COPY FROM` that is one.
final class InsertBinder {
  private final Context context;

  InsertBinder(Context context) {
    this.context = context;
  }

  BoundQuery bind(Modification.Insert insert, Scope scope, Returning returning) {
    TableDefinition table =
        new Relations(context).table(insert.target().table(), ModificationBinder.action(insert));
    List<ColumnDefinition> targets = targets(table, insert.columns());
    Plan rows = source(insert, table, targets, scope);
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

  /// A plan that puts out the table's columns.
  private Plan source(
      Modification.Insert insert,
      TableDefinition table,
      List<ColumnDefinition> targets,
      Scope scope) {
    RowValues values = new RowValues(context, table);
    if (insert.source() == null) {
      checkWidth(List.of(), insert.columns(), targets);
      return widen(Rows.single().plan(), targets, table);
    }
    if (insert.source() instanceof Query.Values(var written, int offset)) {
      checkWidth(
          written.getFirst().stream().map(Expression::offset).toList(), insert.columns(), targets);
      List<Integer> kept = withValues(written);
      List<ColumnDefinition> filled =
          kept == null ? targets : kept.stream().map(targets::get).toList();
      ValuesBinder binder = new ValuesBinder(context, scope);
      List<List<Expression>> cells =
          written.stream()
              .map(row -> kept == null ? row : kept.stream().map(row::get).toList())
              .map(row -> RowValues.inserted(row, filled, insert.overriding()))
              .toList();
      if (context.batch != null) {
        return context.batch.rows(cells.getFirst(), filled, table, scope);
      }
      List<List<Operand>> rows = binder.bindRows(new Query.Values(cells, offset), true);
      return listed(
          binder, rows.stream().map(row -> assign(values, row, filled)).toList(), filled, table);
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
    return widen(Projection.of(context, query.plan(), row, names(targets)), targets, table);
  }

  /// The places in the rows that are not `DEFAULT` throughout. The others are left out, so that
  /// each is bound once and computed in the order of the rows. Null if the rows must stay as they
  /// are.
  private static @Nullable List<Integer> withValues(List<List<Expression>> rows) {
    int width = rows.getFirst().size();
    if (rows.size() == 1 || rows.stream().anyMatch(row -> row.size() != width)) {
      return null;
    }
    List<Integer> places =
        IntStream.range(0, width)
            .filter(i -> !rows.stream().allMatch(row -> row.get(i) instanceof Expression.Default))
            .boxed()
            .toList();
    return places.isEmpty() || places.size() == width ? null : places;
  }

  /// A value that calls a sequence sees what defaults have taken from it, as in PostgreSQL: those
  /// of earlier rows or, in a single row, of earlier columns.
  private Plan listed(
      ValuesBinder binder,
      List<List<Expr>> rows,
      List<ColumnDefinition> targets,
      TableDefinition table) {
    if (context.volatileCalls == 0
        || rows.stream().flatMap(List::stream).noneMatch(context.inliner::callsSequence)) {
      return widen(binder.plan(rows, names(targets)), targets, table);
    }
    List<ColumnDefinition> inTurn =
        Stream.concat(
                targets.stream().limit(rows.size() == 1 ? 0 : rows.getFirst().size()),
                table.columns().stream())
            .distinct()
            .toList();
    List<Integer> ordinals = inTurn.stream().map(table.columns()::indexOf).toList();
    RowValues values = new RowValues(context, table);
    List<List<Expr>> whole =
        rows.stream()
            .map(row -> values.complete(targets, row, 0))
            .map(row -> ordinals.stream().map(row::get).toList())
            .toList();
    return widen(binder.plan(whole, names(inTurn)), inTurn, table);
  }
}
