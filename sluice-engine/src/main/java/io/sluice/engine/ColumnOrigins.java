package io.sluice.engine;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Finds the columns of tables and views that a statement's result passes on unchanged.
final class ColumnOrigins {
  private record Read(long oid, List<Column> columns) {}

  /// A view comes after what it reads.
  private final List<Read> reads = new ArrayList<>();

  void noteRead(long oid, List<Column> columns) {
    reads.add(new Read(oid, columns));
  }

  /// None for a plan that gives no rows.
  ///
  /// @param bound as the binder made it
  List<Result.Field> fields(Plan bound) {
    List<Result.Field> fields =
        bound instanceof Plan.Output output ? Result.Field.of(output) : List.of();
    if (reads.isEmpty() || fields.isEmpty()) {
      return fields;
    }
    Map<Column, Result.Origin> origins = new HashMap<>();
    for (Read read : reads) {
      for (int i = 0; i < read.columns().size(); i++) {
        origins.put(read.columns().get(i), new Result.Origin(read.oid(), i + 1));
      }
    }
    Map<Column, Column> sources = copies(bound);
    List<Result.Field> traced = new ArrayList<>();
    for (Column output : bound.output()) {
      Column column = output;
      while (!origins.containsKey(column) && sources.containsKey(column)) {
        column = sources.get(column);
      }
      Result.Field field = fields.get(traced.size());
      traced.add(
          new Result.Field(
              field.name(), field.type(), origins.getOrDefault(column, Result.Origin.NONE)));
    }
    return List.copyOf(traced);
  }

  private static Map<Column, Column> copies(Plan bound) {
    Map<Column, Column> sources = new HashMap<>();
    for (Plan node : Plans.preorder(bound)) {
      if (node instanceof Plan.Project project) {
        for (Plan.Assignment each : project.assignments()) {
          if (each.value() instanceof Expr.ColumnRef(Column source)
              && !source.equals(each.column())) {
            sources.put(each.column(), source);
          }
        }
      } else if (node instanceof Plan.CteScan scan) {
        for (int i = 0; i < scan.output().size(); i++) {
          sources.put(scan.output().get(i), scan.sources().get(i));
        }
      }
    }
    return sources;
  }
}
