package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;

/// Knows which columns of a statement's scans are determined by others.
final class PrimaryKeys {
  private record Scanned(List<Column> key, List<Column> columns) {}

  private final List<Scanned> scans = new ArrayList<>();

  void noteScan(TableDefinition table, List<Column> columns) {
    table
        .primaryKey()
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
