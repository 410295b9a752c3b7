package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Knows which columns of a statement's scans are determined by others.
final class PrimaryKeys {
  private record Scanned(List<Column> key, List<Column> columns) {}

  private final List<Scanned> scans = new ArrayList<>();

  private @Nullable RelationName withoutKey;

  /// Whether the object is a view that groups by the table's primary key and reads its other
  /// columns.
  static boolean isNeededBy(Definition user, TableDefinition table, Context outer) {
    if (!(user instanceof ViewDefinition view)) {
      return false;
    }
    Context context =
        new Context(
            view.query(), List.of(), null, outer.catalog, outer.files, outer.functions, outer.ids);
    context.primaryKeys.withoutKey = table.fullName();
    try {
      var _ = context.views.expand(view, 0);
      return false;
    } catch (SluiceException error) {
      return error.state() == SqlState.GROUPING_ERROR;
    }
  }

  void noteScan(TableDefinition table, List<Column> columns) {
    table
        .primaryKey()
        .filter(_ -> !table.fullName().equals(withoutKey))
        .ifPresent(
            key ->
                scans.add(
                    new Scanned(key.ordinals().stream().map(columns::get).toList(), columns)));
  }

  /// The other columns of each table whose whole primary key is among the values.
  List<Column> determinedBy(List<Expr> values) {
    return scans.stream()
        .filter(scan -> scan.key().stream().map(Column::ref).allMatch(values::contains))
        .flatMap(scan -> scan.columns().stream())
        .filter(column -> !values.contains(column.ref()))
        .toList();
  }
}
