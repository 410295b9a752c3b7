package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Modification;
import java.util.ArrayList;
import java.util.List;

/// The present rows of a table that a statement changes.
///
/// @param rows its plan also puts out the id, which no name stands for
record TargetRows(TableDefinition table, Rows rows, Column id) {
  static TargetRows scan(Context context, Modification.Target target, String action) {
    Relations relations = new Relations(context);
    TableDefinition table = relations.table(target.table(), action);
    Rows rows = named(relations.scan(table, target.name()), table, target);
    Plan.Scan scan = (Plan.Scan) rows.plan();
    Column id = context.ids.newColumn("row_id", SqlType.BIGINT);
    List<Column> output = new ArrayList<>(scan.output());
    List<Integer> ordinals = new ArrayList<>(scan.ordinals());
    output.add(id);
    ordinals.add(Plan.ROW_ID);
    Plan withIds = new Plan.Scan(table, scan.alias(), List.copyOf(output), List.copyOf(ordinals));
    return new TargetRows(table, new Rows(withIds, rows.fields(), rows.tables()), id);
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
