package io.sluice.exec.query;

import io.sluice.exec.spi.ColumnCutoff;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.plan.Column;
import java.util.List;
import java.util.function.IntFunction;

/// The promise of a join, or of a sort with a limit, that it drops the rows whose `column` fails
/// some conditions.
///
/// @param forOrdinal gives the conditions, given the column's place, once the scan opens
/// @param favoursLastRows whether the conditions get tight sooner if a table that has grown in the
///   order of the column is read from its end. The order of rows then does not matter.
record KeyFilter(
    Column column, IntFunction<List<ColumnFilter>> forOrdinal, boolean favoursLastRows) {
  static KeyFilter of(ColumnCutoff wanted) {
    return new KeyFilter(
        wanted.column(),
        ordinal -> List.of(new ColumnFilter.Moving(ordinal, wanted.cutoff())),
        wanted.cutoff().isDescending());
  }

  static List<KeyFilter> on(List<KeyFilter> filters, List<Column> columns) {
    return filters.stream().filter(filter -> columns.contains(filter.column)).toList();
  }
}
