package io.sluice.files.parquet;

import static java.util.Objects.requireNonNullElseGet;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.catalog.FileSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/// What footers tell the planner about a column: the bounds of its row groups and, from some
/// writers, how many values each has.
final class Estimates {
  /// Of each file, evenly spread and with both ends.
  private static final int SAMPLED_ROW_GROUPS = 16;

  /// A row group with so many rows for each value is taken to have all values within its bounds.
  private static final int ROWS_PER_COMMON_VALUE = 4;

  /// Bounds are in the column's lanes, and NaN if a row group has none.
  ///
  /// @param widest the most that one row group spans
  /// @param common the most values in one row group; NaN unless each repeats its values
  record Sample(long rows, long nulls, double min, double max, double widest, double common) {
    Sample plus(Sample other) {
      return new Sample(
          rows + other.rows,
          nulls + other.nulls,
          Math.min(min, other.min),
          Math.max(max, other.max),
          Math.max(widest, other.widest),
          Math.max(common, other.common));
    }
  }

  private Estimates() {}

  /// By the names of the columns that hold values.
  static Map<String, Sample> sample(Footer footer) {
    Map<String, Sample> samples = new HashMap<>();
    int count = footer.rowGroups().size();
    int taken = Math.min(count, SAMPLED_ROW_GROUPS);
    for (int i = 0; i < taken; i++) {
      RowGroup group = footer.rowGroups().get((int) (i * (count - 1L) / Math.max(taken - 1, 1)));
      for (FileColumn column : footer.columns()) {
        Leaf leaf = column.plain();
        if (leaf != null && group.num_rows > 0) {
          samples.merge(column.name(), sample(column.type(), leaf, group), Sample::plus);
        }
      }
    }
    return samples;
  }

  private static Sample sample(SqlType type, Leaf leaf, RowGroup group) {
    ColumnMetaData chunk = Footer.chunk(group, leaf);
    Statistics statistics = requireNonNullElseGet(chunk.statistics, Statistics::new);
    Pruning.Bounds bounds = isCounted(type) ? Pruning.bounds(leaf, chunk) : null;
    double min = bounds == null ? Double.NaN : (double) bounds.min();
    double max = bounds == null ? Double.NaN : (double) bounds.max();
    boolean repeats =
        statistics.distinct_count > 0
            && statistics.distinct_count <= group.num_rows / ROWS_PER_COMMON_VALUE;
    return new Sample(
        group.num_rows,
        Math.clamp(statistics.null_count, 0, group.num_rows),
        min,
        max,
        max - min + 1,
        repeats ? (double) statistics.distinct_count : Double.NaN);
  }

  /// Whether the values are whole steps in one lane.
  private static boolean isCounted(SqlType type) {
    return type.kind().isInteger()
        || type.kind() == TypeKind.DATE
        || type.kind() == TypeKind.TIMESTAMP
        || type.isFixedNumeric() && type.lanes() == 1;
  }

  /// Null if the footers say nothing of how many values there are.
  static FileSet.@Nullable ColumnOutline outline(Sample sample, SqlType type, long rows) {
    double span = sample.max() - sample.min() + 1;
    double distinct;
    if (Double.isNaN(span)) {
      distinct = sample.common();
    } else {
      distinct = Double.isNaN(sample.common()) ? span : sample.common() * span / sample.widest();
    }
    double unit = type.isFixedNumeric() ? Math.pow(10, -type.scale()) : 1;
    return Double.isNaN(distinct)
        ? null
        : new FileSet.ColumnOutline(
            Math.min(distinct, (double) rows),
            (double) sample.nulls() / (double) sample.rows(),
            sample.min() * unit,
            sample.max() * unit);
  }
}
