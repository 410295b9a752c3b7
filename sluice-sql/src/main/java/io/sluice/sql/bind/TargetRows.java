package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Modification;
import java.util.List;

/// The present rows of a table that a statement changes.
///
/// @param rows its plan also puts out the id, which no name stands for
record TargetRows(TableDefinition table, Rows rows, Column id) {
  static TargetRows scan(Context context, Modification.Target target, String action) {
    Relations relations = new Relations(context);
    TableDefinition table = relations.table(target.table(), action);
    Rows rows = named(relations.scan(table, target.name()), table, target);
    Column id = context.ids.newColumn("row_id", SqlType.BIGINT);
    Plan withIds = BoundPlans.alsoReading((Plan.Scan) rows.plan(), id, Plan.ROW_ID);
    Rows all = context.nodeIds.addTo(new Rows(withIds, rows.fields(), rows.tables()));
    context.written.guard(table, all.plan().output());
    return new TargetRows(table, context.blocks.add(target.name(), all), id);
  }

  /// Without an alias, the table's schema may qualify its columns too.
  static Rows named(Rows rows, TableDefinition table, Modification.Target target) {
    return target.alias() == null
        ? Relations.qualified(rows, table.fullName(), target.table())
        : rows;
  }

  List<Expr> values() {
    return rows.columns().stream().<Expr>map(Column::ref).toList();
  }
}
