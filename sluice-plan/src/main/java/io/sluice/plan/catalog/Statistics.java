package io.sluice.plan.catalog;

import org.jspecify.annotations.Nullable;

/// Estimates for the tables of one snapshot. A column's may be computed at its first use.
public interface Statistics {
  /// Bounds are boxed like literals, and null where they are not known.
  record ColumnStatistics(
      double distinctCount,
      double nullFraction,
      double averageBytes,
      @Nullable Object min,
      @Nullable Object max) {}

  long rowCount(TableDefinition table);

  ColumnStatistics column(TableDefinition table, int ordinal);
}
