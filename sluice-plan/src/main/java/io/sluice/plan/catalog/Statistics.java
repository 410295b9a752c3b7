package io.sluice.plan.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Estimates for the tables of one snapshot. A column's may be computed at its first use.
public interface Statistics {
  /// Bounds are boxed like literals, and null where they are not known.
  record ColumnStatistics(
      double distinctCount,
      double nullFraction,
      double averageBytes,
      @Nullable Object min,
      @Nullable Object max,
      List<CommonValue> commonValues) {
    /// For a column in which no value stands out.
    public ColumnStatistics(
        double distinctCount,
        double nullFraction,
        double averageBytes,
        @Nullable Object min,
        @Nullable Object max) {
      this(distinctCount, nullFraction, averageBytes, min, max, List.of());
    }
  }

  /// A frequent value other than NULL, known by the hash that places it on a node.
  ///
  /// @param fraction of all rows
  record CommonValue(long hash, double fraction) {}

  long rowCount(TableDefinition table);

  /// The fraction of the table's rows on the node that has most. It is zero where that is unknown,
  /// and for a replicated table.
  default double busiestShare(TableDefinition table) {
    return 0;
  }

  ColumnStatistics column(TableDefinition table, int ordinal);
}
