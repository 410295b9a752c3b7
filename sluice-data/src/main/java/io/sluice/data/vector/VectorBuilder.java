package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Collects any number of values of one type into a vector.
public abstract sealed class VectorBuilder permits LaneVectorBuilder, TextVectorBuilder {
  final SqlType type;
  final Allocator allocator;
  int size;
  int capacity;

  /// False beyond `size`, so appending a value need not touch it.
  private boolean @Nullable [] nulls;

  private boolean hasNulls;

  VectorBuilder(SqlType type, Allocator allocator, int capacity) {
    this.type = type;
    this.allocator = allocator;
    this.capacity = Math.max(capacity, 1);
  }

  /// The capacity is a first guess at the number of rows.
  public static VectorBuilder of(SqlType type, Allocator allocator, int capacity) {
    return type.lanes() == 0
        ? new TextVectorBuilder(type, allocator, capacity)
        : new LaneVectorBuilder(type, allocator, capacity);
  }

  public final int size() {
    return size;
  }

  /// Appends `count` rows of a vector of this type, from `from` on.
  public final void append(Vector source, int from, int count) {
    reserve(count);
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls != null) {
      System.arraycopy(sourceNulls, from, nullFlags(), size, count);
    }
    copyValues(source, from, count);
    size += count;
  }

  public final void appendNull() {
    appendPlaceholder();
    nullFlags()[size - 1] = true;
  }

  /// Appends a value boxed as `TypeKind` says.
  public final void appendValue(@Nullable Object value) {
    if (value == null) {
      appendNull();
    } else {
      appendBoxed(value);
    }
  }

  /// A view of the rows so far, good until the next change to this builder.
  public final Vector build() {
    return view(hasNulls ? nulls : null);
  }

  /// Forgets the rows and keeps the arrays.
  public void clear() {
    if (hasNulls) {
      Arrays.fill(nullFlags(), 0, size, false);
      hasNulls = false;
    }
    size = 0;
  }

  final void reserve(int extraRows) {
    if (size + extraRows <= capacity) {
      return;
    }
    capacity = Math.max(size + extraRows, 2 * capacity);
    growValues();
    boolean[] old = nulls;
    if (old != null) {
      nulls = newFlags();
      System.arraycopy(old, 0, nulls, 0, size);
      allocator.free(old);
    }
  }

  private boolean[] nullFlags() {
    if (nulls == null) {
      nulls = newFlags();
    }
    hasNulls = true;
    return nulls;
  }

  private boolean[] newFlags() {
    boolean[] flags = allocator.booleans(capacity);
    Arrays.fill(flags, 0, capacity, false);
    return flags;
  }

  abstract void growValues();

  abstract void copyValues(Vector source, int from, int count);

  abstract void appendPlaceholder();

  abstract void appendBoxed(Object value);

  abstract Vector view(boolean @Nullable [] nulls);
}
