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
  private Pruning() {}

  /// @param own null if the file lacks the column
  /// @param type the column's in the table
  static boolean mayMatch(
      @Nullable FileColumn own, SqlType type, RowGroup group, ColumnFilter.Range range) {
    if (own == null) {
      return false;
    }
    Leaf leaf = own.plain();
    return leaf == null
        || !Union.sharesLanes(own.type(), type)
        || mayMatch(leaf, Footer.chunk(group, leaf), range);
  }

  private static boolean mayMatch(Leaf column, ColumnMetaData chunk, ColumnFilter.Range range) {
    Statistics statistics = chunk.statistics;
    if (statistics == null || column.conversion() == null) {
      return true;
    }
    if (statistics.isSetNull_count() && statistics.null_count == chunk.num_values) {
      return false;
    }
    // The older fields are in signed order, which suits only signed integers.
    boolean hasBounds = statistics.isSetMin_value() && statistics.isSetMax_value();
    Type type = column.element().type;
    boolean isSigned =
        (type == Type.INT32 || type == Type.INT64)
            && !Conversions.typeName(column.element()).contains("UINT");
    if (type == Type.INT96 || !hasBounds && !isSigned) {
      return true;
    }
    Long min = decode(column, hasBounds ? statistics.getMin_value() : statistics.getMin());
    Long max = decode(column, hasBounds ? statistics.getMax_value() : statistics.getMax());
    return min == null || max == null || min > max || min <= range.max() && max >= range.min();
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
