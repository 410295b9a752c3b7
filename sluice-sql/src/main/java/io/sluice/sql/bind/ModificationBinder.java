package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Modification;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds the statements that change a table. An update deletes its rows and inserts their new
/// versions.
final class ModificationBinder {
  private final Context context;

  ModificationBinder(Context context) {
    this.context = context;
  }

  /// @param ctes the statement's own, which the scope has already
  BoundQuery bind(Modification statement, Scope scope, List<Cte> ctes) {
    return context.blocks.within(statement.hints(), () -> block(statement, scope, ctes));
  }

  private BoundQuery block(Modification statement, Scope scope, List<Cte> ctes) {
    if (!context.catalog.rights().isSuperuser()) {
      context.written.require(
          new Relations(context).table(statement.target().table(), action(statement)), statement);
    }
    Returning returning = new Returning(context, statement, scope, ctes);
    return switch (statement) {
      case Modification.Insert insert -> new InsertBinder(context).bind(insert, scope, returning);
      case Modification.Update update -> update(update, scope, returning);
      case Modification.Delete delete -> delete(delete, scope, returning);
      case Modification.Merge merge -> new MergeBinder(context, merge, scope).bind(returning);
    };
  }

  /// For the error that a view cannot be changed.
  static String action(Modification statement) {
    return switch (statement) {
      case Modification.Insert _ -> "INSERT into";
      case Modification.Update _ -> "UPDATE of";
      case Modification.Delete _ -> "DELETE from";
      case Modification.Merge _ -> "MERGE into";
    };
  }

  /// Gives each row the one row of each subquery, or NULLs.
  static Plan joinRows(Plan rows, List<Plan> subqueries) {
    for (Plan subquery : subqueries) {
      rows = new Plan.Join(JoinKind.SINGLE, rows, subquery, List.of(), Expr.TRUE, null);
    }
    return rows;
  }

  private BoundQuery delete(Modification.Delete delete, Scope scope, Returning returning) {
    TargetRows target = TargetRows.scan(context, delete.target(), action(delete));
    Rows others = others(delete.using(), scope);
    return returning.bind(
        matching(target, others, delete.where(), scope, delete.offset()),
        target.table(),
        target.rows().columns(),
        List.of(),
        rows ->
            new Plan.Delete(
                rows, target.table(), target.id(), Plan.Repeats.SKIP, returning.isWanted()));
  }

  private BoundQuery update(Modification.Update update, Scope scope, Returning returning) {
    TargetRows target = TargetRows.scan(context, update.target(), action(update));
    TableDefinition table = target.table();
    Rows others = others(update.from(), scope);
    Rows matching = matching(target, others, update.where(), scope, update.offset());

    RowValues values = new RowValues(context, table);
    List<Plan> subqueries = new ArrayList<>();
    List<Expr> row =
        values.updated(
            target.values(), update.assignments(), scope.with(matching), subqueries::add);
    Projection projection = Projection.extending(context, joinRows(matching.plan(), subqueries));
    List<Column> after = new ArrayList<>();
    table
        .columns()
        .forEach(column -> after.add(projection.append(row.get(after.size()), column.name())));

    Plan plan = projection.build();
    Rows visible =
        new JoinBinder(context, returning.row(plan, table, after), others, update.offset()).cross();
    return returning.bind(
        new Rows(plan, visible.fields(), visible.tables()),
        table,
        target.rows().columns(),
        after,
        rows ->
            new Plan.Insert(
                new Plan.Delete(rows, table, target.id(), Plan.Repeats.SKIP, true),
                table,
                List.copyOf(after),
                returning.isWanted()));
  }

  private Rows others(List<FromItem> items, Scope scope) {
    return new FromBinder(context, scope).bind(items);
  }

  private Rows matching(
      TargetRows target, Rows others, @Nullable Expression where, Scope scope, int offset) {
    Rows rows =
        others.equals(Rows.single())
            ? target.rows()
            : new JoinBinder(context, target.rows(), others, offset).cross();
    if (where == null) {
      return rows;
    }
    Expr condition =
        new ExpressionBinder(context, scope.with(rows), Clause.WHERE).condition(where, "WHERE");
    return new Rows(
        context.sharedValues.filter(rows.plan(), condition), rows.fields(), rows.tables());
  }
}
