package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Modification;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Ends a statement that changes a table with its `RETURNING` list, if it has one, and its CTEs.
final class Returning {
  private final Context context;
  private final Modification statement;
  private final Scope outer;
  private final List<Cte> ctes;

  /// @param ctes the statement's own, which the scope has already
  Returning(Context context, Modification statement, Scope outer, List<Cte> ctes) {
    this.context = context;
    this.statement = statement;
    this.outer = outer;
    this.ctes = ctes;
  }

  boolean isWanted() {
    return !statement.returning().isEmpty();
  }

  /// The target's row under one of its names.
  Rows row(Plan plan, TableDefinition table, List<Column> columns) {
    Modification.Target target = statement.target();
    return TargetRows.named(
        Rows.named(plan, target.name(), table.columnNames(), columns), table, target);
  }

  /// @param rows the rows to write, with all that the list can name but `old` and `new`
  /// @param before the target's columns before the change; none if there was no such row
  /// @param write puts the writes above its input, whose columns it passes on if they are wanted
  BoundQuery bind(
      Rows rows,
      TableDefinition table,
      List<Column> before,
      List<Column> after,
      UnaryOperator<Plan> write) {
    if (!isWanted()) {
      return new BoundQuery(write.apply(Cte.define(ctes, rows.plan())), List.of(), List.of());
    }
    Projection versions = Projection.extending(context, rows.plan());
    Map<String, List<Field>> tables = new HashMap<>(rows.tables());

    tables.putIfAbsent("old", version(table, before, versions));
    tables.putIfAbsent("new", version(table, after, versions));
    List<Field> own = rows.tables().getOrDefault(statement.target().name(), List.of());
    context.written.guard(table, own.stream().map(Field::column).toList());
    context.written.guard(table, before);
    context.written.guard(table, after);
    Plan input = versions.build();

    Scope scope = outer.with(rows.fields(), tables);

    Outputs outputs =
        Outputs.bind(
            statement.returning(), scope, new ExpressionBinder(context, scope, Clause.RETURNING));
    Plan plan = write.apply(input);
    List<Expr> values = outputs.values().stream().map(context.casts::known).toList();
    plan = Projection.of(context, plan, values, outputs.names());
    return outputs.computedBy(Cte.define(ctes, plan));
  }

  private static List<Field> version(
      TableDefinition table, List<Column> columns, Projection nulls) {
    List<Field> fields = new ArrayList<>();
    for (ColumnDefinition column : table.columns()) {
      Column value =
          columns.isEmpty()
              ? nulls.share(new Expr.Literal(column.type(), null), column.name())
              : columns.get(fields.size());
      fields.add(new Field("", column.name(), value));
    }

    return fields;
  }
}
