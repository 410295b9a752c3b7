package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.files.format.FileWindow;
import java.util.Arrays;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// Rules out row groups by their statistics.
final class Pruning {
  record Bounds(long min, long max) {}

  private Pruning() {}

  /// @param own null if the file lacks the column
  /// @param type the column's in the table
  static boolean mayMatch(
      @Nullable FileColumn own, SqlType type, RowGroup group, ColumnFilter hint) {
    ColumnFilter.Range range =
        switch (hint) {
          case ColumnFilter.Range fixed -> fixed;
          case ColumnFilter.Moving moving ->
              moving.cutoff().range(moving.ordinal(), mayHaveNulls(own, group));
          case ColumnFilter.Test _ -> null;
        };
    if (range == null) {
      return true;
    }
    if (own == null) {
      return false;
    }
    Leaf leaf = own.plain();
    return leaf == null
        || !Union.sharesLanes(own.type(), type)
        || mayMatch(leaf, Footer.chunk(group, leaf), range);
  }

  private static boolean mayHaveNulls(@Nullable FileColumn column, RowGroup group) {
    Leaf leaf = column == null ? null : column.plain();
    Statistics statistics = leaf == null ? null : Footer.chunk(group, leaf).statistics;
    return statistics == null || !statistics.isSetNull_count() || statistics.null_count > 0;
  }

  private static boolean mayMatch(Leaf column, ColumnMetaData chunk, ColumnFilter.Range range) {
    Statistics statistics = chunk.statistics;
    if (statistics != null
        && statistics.isSetNull_count()
        && statistics.null_count == chunk.num_values) {
      return false;
    }
    Bounds bounds = bounds(column, chunk);
    return bounds == null || bounds.min() <= range.max() && bounds.max() >= range.min();
  }

  /// For a column whose values have one lane. Null if none can be trusted.
  static @Nullable Bounds bounds(Leaf column, ColumnMetaData chunk) {
    Statistics statistics = chunk.statistics;
    if (statistics == null || column.conversion() == null) {
      return null;
    }
    // The older fields are in signed order, which suits only signed integers.
    boolean hasBounds = statistics.isSetMin_value() && statistics.isSetMax_value();
    Type type = column.element().type;
    boolean isSigned =
        (type == Type.INT32 || type == Type.INT64)
            && !Conversions.typeName(column.element()).contains("UINT");
    if (type == Type.INT96 || !hasBounds && !isSigned) {
      return null;
    }
    Long min = decode(column, hasBounds ? statistics.getMin_value() : statistics.getMin());
    Long max = decode(column, hasBounds ? statistics.getMax_value() : statistics.getMax());
    return min == null || max == null || min > max ? null : new Bounds(min, max);
  }

  private static @Nullable Long decode(Leaf column, byte @Nullable [] bound) {
    if (bound == null || bound.length != PlainDecoder.width(column.element())) {
      return null;
    }
    byte[] padded = Arrays.copyOf(bound, bound.length + FileWindow.PADDING);
    try {
      Vector stored =
          new PlainDecoder(column.element(), new ByteCursor(padded, 0, bound.length))
              .read(1, Allocator.HEAP);
      return ((LongVector) column.requireConversion().kernel().apply(stored, 1, Allocator.HEAP))
          .values()[0];
    } catch (SluiceException _) {
      // A bound outside the type says nothing.
      return null;
    }
  }
}
