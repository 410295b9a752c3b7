package io.sluice.plan.explain;

import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Rows that come straight off a table, filtered or projected at most.
///
/// @param columns the table's, for those that were asked about
record TableRead(Plan.Scan scan, TableDefinition table, List<Column> columns) {
  /// Null unless the node is such a read, and passes each of the columns on as it hashes.
  static @Nullable TableRead of(Plan node, List<Column> columns) {
    return switch (node) {
      case Plan.Scan scan
          when scan.relation() instanceof TableDefinition table
              && columns.stream().allMatch(column -> ordinal(scan, column) >= 0) ->
          new TableRead(scan, table, columns);
      case Plan.Filter filter -> of(filter.input(), columns);
      case Plan.Project project -> {
        List<Column> sources = new ArrayList<>();
        for (Column column : columns) {
          Expr value = project.assignments().get(project.output().indexOf(column)).value();
          if (value instanceof Expr.Cast cast && !cast.isExplicit() && keepsHash(cast)) {
            value = cast.input();
          }
          if (!(value instanceof Expr.ColumnRef(Column source))) {
            yield null;
          }
          sources.add(source);
        }
        yield of(project.input(), sources);
      }
      default -> null;
    };
  }

  /// Whether a value that is widened for a comparison still belongs on the same node.
  static boolean keepsHash(Expr.Cast cast) {
    TypeKind from = cast.input().type().kind();
    TypeKind to = cast.type().kind();
    return from == to
        || from.isInteger() && (to.isInteger() || to == TypeKind.NUMERIC)
        || from.isFloat() && to.isFloat()
        || from.isString() && to.isString();
  }

  List<Integer> ordinals() {
    return columns.stream().map(column -> ordinal(scan, column)).toList();
  }

  /// The statement that gives a table the distribution.
  static String alter(TableDefinition table, Distribution distribution) {
    return "ALTER TABLE %s DISTRIBUTE BY %s;"
        .formatted(
            ExprPrinter.relation(table),
            switch (distribution) {
              case Distribution.RoundRobin _ -> "ROUNDROBIN";
              case Distribution.Replication _ -> "REPLICATION";
              case Distribution.Hash(var ordinals) ->
                  ordinals.stream()
                      .map(ordinal -> Quoting.name(table.columns().get(ordinal).name()))
                      .collect(Collectors.joining(", ", "HASH (", ")"));
            });
  }

  private static int ordinal(Plan.Scan scan, Column column) {
    return scan.ordinals().get(scan.output().indexOf(column));
  }
}
