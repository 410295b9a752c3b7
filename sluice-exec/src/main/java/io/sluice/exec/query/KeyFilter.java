package io.sluice.exec.query;

import io.sluice.exec.spi.ColumnFilter;
import io.sluice.plan.Column;
import java.util.List;
import java.util.function.IntFunction;

/// A join's promise that it drops every probe row whose `column` is not among its build's keys.
///
/// @param forOrdinal gives the conditions, given the column's place, once the scan opens
record KeyFilter(Column column, IntFunction<List<ColumnFilter>> forOrdinal) {
  static List<KeyFilter> on(List<KeyFilter> filters, List<Column> columns) {
    return filters.stream().filter(filter -> columns.contains(filter.column)).toList();
  }
}
