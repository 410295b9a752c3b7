package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.Rows;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/// Sees each row of a chunk as the state of a group of one.
final class RowStates {
  private static final Vector ONES = Rows.constant(SqlType.BIGINT, 1L);
  private static final Vector NULL_TEXTS = Rows.constant(SqlType.TEXT, null);

  /// The greatest number whose square fits a `long`.
  private static final long MAX_NARROW_ROOT = 3_037_000_499L;

  private RowStates() {}

  /// The slot's columns.
  ///
  /// @param type the first argument's
  static Vector[] of(
      Slot slot, SqlType type, Chunk arguments, @Nullable Vector filter, Scratch scratch) {
    int count = arguments.rowCount();
    boolean[] skipped = skipped(arguments.columns(), filter, count, scratch);
    if (slot.fold() == Fold.COUNT) {
      return new Vector[] {counts(skipped, count, scratch)};
    }
    Vector first = arguments.column(0).withNulls(skipped);
    return switch (slot.fold()) {
      case SQUARES ->
          type.lanes() == 1
              ? padded(slot, squares((LongVector) first, count, scratch))
              : variableSquares(type, first, count, scratch);
      case MOMENTS -> FloatMoments.rowStates(ONES.withNulls(skipped), arguments);
      case HASHES ->
          padded(slot, new LongVector(Hashes.ofColumn(type, first, count, scratch), skipped));
      default -> padded(slot, first);
    };
  }

  /// The rows where one of the columns is NULL or the filter is not true. Null stands for none.
  static boolean @Nullable [] skipped(
      Vector[] columns, @Nullable Vector filter, int count, Allocator allocator) {
    boolean[] skipped = null;
    if (filter != null) {
      long[] truths = ((LongVector) filter).values();
      skipped = allocator.booleans(count);
      for (int row = 0; row < count; row++) {
        skipped[row] = truths[row] == 0 | filter.isNull(row);
      }
    }
    for (Vector column : columns) {
      skipped = Nulls.union(skipped, column.nulls(), count, allocator);
    }
    return skipped;
  }

  /// The states that consist of nothing but their first column.
  static Vector[] padded(Slot slot, Vector first) {
    if (slot.types().size() == 1) {
      return new Vector[] {first};
    }
    return new Vector[] {first, slot.types().get(1).lanes() == 0 ? NULL_TEXTS : Rows.zeros()};
  }

  /// The square of any `long` has at most 38 digits.
  static Vector squares(LongVector roots, int count, Allocator allocator) {
    long[] values = roots.values();
    long[] lows = allocator.longs(count);
    for (int row = 0; row < count; row++) {
      lows[row] = values[row] * values[row];
    }
    KeyRange range = KeyRange.declared(roots);
    range = hasNarrowSquares(range) ? range : KeyRange.measure(roots, count);
    if (hasNarrowSquares(range)) {
      long greatest = Math.max(range.min() * range.min(), range.max() * range.max());
      return new LongVector(lows, roots.nulls(), 0, greatest);
    }
    long[] highs = allocator.longs(count);
    for (int row = 0; row < count; row++) {
      highs[row] = Math.multiplyHigh(values[row], values[row]);
    }
    return new WideVector(new long[][] {lows, highs}, roots.nulls());
  }

  static boolean hasNarrowSquares(KeyRange range) {
    return range.min() >= -MAX_NARROW_ROOT && range.max() <= MAX_NARROW_ROOT;
  }

  private static Vector[] variableSquares(SqlType type, Vector roots, int count, Scratch scratch) {
    LaneVectorBuilder squares = new LaneVectorBuilder(SqlType.NUMERIC, scratch, count);
    VectorBuilder excess = VectorBuilder.of(SqlType.TEXT, scratch, count);
    for (int row = 0; row < count; row++) {
      BigDecimal root = roots.isNull(row) ? BigDecimal.ZERO : Values.getNumeric(type, roots, row);
      if (root.precision() <= Numerics.MAX_NARROW_PRECISION) {
        long unscaled = root.movePointRight(root.scale()).longValue();
        squares.appendWide(
            unscaled * unscaled, Math.multiplyHigh(unscaled, unscaled), 2L * root.scale());
        excess.appendNull();
      } else {
        squares.appendWide(0, 0, 0);
        excess.appendValue(root.multiply(root).toString());
      }
    }
    return new Vector[] {squares.build().withNulls(roots.nulls()), excess.build()};
  }

  private static Vector counts(boolean @Nullable [] skipped, int count, Scratch scratch) {
    if (skipped == null) {
      return ONES;
    }
    long[] counts = scratch.longs(count);
    for (int row = 0; row < count; row++) {
      counts[row] = skipped[row] ? 0 : 1;
    }
    return new LongVector(counts, null, 0, 1);
  }
}
