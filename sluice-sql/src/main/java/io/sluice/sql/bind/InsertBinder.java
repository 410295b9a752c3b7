package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.List;

/// Binds `INSERT`, and the part of `COPY FROM` that is one.
final class InsertBinder {
  private final Context context;

  InsertBinder(Context context) {
    this.context = context;
  }

  /// @param ctes the statement's own, which the scope has already
  BoundQuery bind(Modification.Insert insert, Scope scope, List<Cte> ctes) {
    TableDefinition table = new Relations(context).table(insert.table(), "INSERT into");
    List<ColumnDefinition> targets = targets(table, insert.columns());
    Plan source = source(insert, targets, scope);
    Plan rows = widen(source, targets.subList(0, source.output().size()), table);
    List<Column> columns = rows.output();
    if (insert.returning().isEmpty()) {
      Plan plan = new Plan.Insert(Cte.define(ctes, rows), table, columns, false);
      return new BoundQuery(plan, List.of(), List.of());
    }
    String alias = insert.alias() == null ? table.name() : insert.alias().text();
    Scope inserted = scope.with(Rows.named(rows, alias, names(table.columns()), columns));
    int subqueries = context.subqueries;
    Outputs outputs =
        Outputs.bind(
            insert.returning(),
            inserted,
            new ExpressionBinder(context, inserted, Clause.RETURNING));
    // The CTEs go above the insert only if RETURNING can read them.
    boolean definesAbove = context.subqueries > subqueries;
    Plan plan = new Plan.Insert(definesAbove ? rows : Cte.define(ctes, rows), table, columns, true);
    List<Expr> values = outputs.values().stream().map(context.casts::known).toList();
    plan = Projection.of(context, plan, values, outputs.names());
    return outputs.computedBy(definesAbove ? Cte.define(ctes, plan) : plan);
  }

  /// The listed columns, or all if none are listed.
  static List<ColumnDefinition> targets(TableDefinition table, List<Name> listed) {
    List<Integer> ordinals =
        ColumnLists.ordinals(listed, names(table.columns()), "relation \"" + table.name() + "\"");
    return listed.isEmpty()
        ? table.columns()
        : ordinals.stream().map(table.columns()::get).toList();
  }

  static List<String> names(List<ColumnDefinition> columns) {
    return columns.stream().map(ColumnDefinition::name).toList();
  }

  /// Puts the source's columns in the table's order, with NULL in those that it lacks.
  Plan widen(Plan source, List<ColumnDefinition> filled, TableDefinition table) {
    List<Column> columns = source.output();
    List<Expr> values = new ArrayList<>();
    for (ColumnDefinition column : table.columns()) {
      int index = filled.indexOf(column);
      values.add(index < 0 ? new Expr.Literal(column.type(), null) : columns.get(index).ref());
    }
    return Projection.of(context, source, values, names(table.columns()));
  }

  /// A plan with the types of the first targets.
  private Plan source(Modification.Insert insert, List<ColumnDefinition> targets, Scope scope) {
    if (insert.source() == null) {
      checkWidth(List.of(), insert, targets);
      return Rows.single().plan();
    }
    if (insert.source() instanceof Query.Values values) {
      ValuesBinder binder = new ValuesBinder(context, scope);
      List<List<Operand>> rows = binder.bindRows(values, true);
      checkWidth(rows.getFirst(), insert, targets);
      return binder.plan(rows.stream().map(row -> assign(row, targets)).toList(), names(targets));
    }
    BoundQuery query = new QueryBinder(context).bind(insert.source(), scope);
    checkWidth(query.results(), insert, targets);
    return Projection.of(context, query.plan(), assign(query.results(), targets), names(targets));
  }

  private List<Expr> assign(List<Operand> row, List<ColumnDefinition> targets) {
    Expr[] values = new Expr[row.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = context.casts.assign(row.get(i), targets.get(i), Coercion.ASSIGNMENT);
    }
    return List.of(values);
  }

  private static void checkWidth(
      List<Operand> row, Modification.Insert insert, List<ColumnDefinition> targets) {
    if (row.size() > targets.size()) {
      throw Errors.at(
          row.get(targets.size()).offset(),
          SqlState.SYNTAX_ERROR,
          "INSERT has more expressions than target columns");
    }
    if (row.size() < insert.columns().size()) {
      throw Errors.at(
          insert.columns().get(row.size()).offset(),
          SqlState.SYNTAX_ERROR,
          "INSERT has more target columns than expressions");
    }
  }
}
