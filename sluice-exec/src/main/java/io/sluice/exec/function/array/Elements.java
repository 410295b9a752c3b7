package io.sluice.exec.function.array;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.array.ArrayCursor;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.scalar.ValueSet;
import io.sluice.exec.rows.ValueOrder;
import org.jspecify.annotations.Nullable;

/// The elements of one row of an argument at a time. A NULL array has none. Rows in a run that
/// share their array, as with a constant, decode it once.
final class Elements {
  /// Up to this many comparisons cost less than hashing.
  private static final int FEW_COMPARISONS = 64;

  private final SqlType type;
  private final TextVector arrays;
  private final ArrayCursor cursor;
  private final ValueOrder order;
  private final VectorBuilder builder;
  private Vector values;
  private int entry = -1;
  private @Nullable ValueSet set;

  Elements(Arguments in, int index) {
    this(in.type(index), in.text(index), in.allocator());
  }

  Elements(SqlType arrayType, TextVector arrays, Allocator allocator) {
    this.arrays = arrays;
    type = arrayType.elementType();
    cursor = ArrayCodec.of(arrayType).cursor();
    order = ValueOrder.of(type);
    builder = VectorBuilder.of(type, allocator, 16);
    values = builder.build();
  }

  Elements load(int row) {
    int wanted = arrays.isNull(row) ? -1 : arrays.entry(row);
    if (wanted != entry) {
      entry = wanted;
      set = null;
      builder.clear();
      if (wanted >= 0) {
        cursor.open(arrays, row).read(Integer.MAX_VALUE, builder);
      }
      values = builder.build();
    }
    return this;
  }

  Vector values() {
    return values;
  }

  int size() {
    return builder.size();
  }

  boolean hasNull() {
    return values.nulls() != null;
  }

  /// Whether an element is not distinct from a value.
  boolean matches(int index, Vector other, int row) {
    return values.isNull(index) || other.isNull(row)
        ? values.isNull(index) && other.isNull(row)
        : order.compare(values, index, other, row) == 0;
  }

  /// The first element from `from` on that is not distinct from a value, or -1.
  int indexOf(Vector other, int row, int from) {
    for (int index = from; index < size(); index++) {
      if (matches(index, other, row)) {
        return index;
      }
    }
    return -1;
  }

  /// How many of the other's elements equal one of these.
  int countAmong(Elements other) {
    int count = 0;
    if ((long) size() * other.size() <= FEW_COMPARISONS) {
      for (int i = 0; i < other.size(); i++) {
        count += !other.values.isNull(i) && indexOf(other.values, i, 0) >= 0 ? 1 : 0;
      }
      return count;
    }
    LongVector found = set().contains(other.values, other.size(), Allocator.HEAP);
    for (int i = 0; i < other.size(); i++) {
      count += found.isNull(i) ? 0 : (int) found.values()[i];
    }
    return count;
  }

  synchronized ValueSet set() {
    if (set == null) {
      set = new ValueSet(type, type, values, size());
    }
    return set;
  }
}
