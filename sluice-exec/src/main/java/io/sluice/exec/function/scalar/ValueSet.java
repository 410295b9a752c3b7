package io.sluice.exec.function.scalar;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/// The constants of an `IN` list, or the elements of an array. Thread-safe.
public final class ValueSet {
  private static final int MAX_BITMAP_SPAN = 1 << 18;
  private static final int LARGE = 1 << 16;

  private final SqlType valueType;
  private final SqlType memberType;
  private final Vector members;
  private final long[] hashes;

  /// Open addressing: a member's index plus one, or zero.
  private final int[] slots;

  /// For members in a small range: a bit for each value from `base` on, then at least one zero.
  private final long @Nullable [] bitmap;

  private final long base;

  /// The members are the rows that are not NULL, and compare with values of `valueType`.
  public ValueSet(SqlType valueType, SqlType memberType, Vector members, int count) {
    this.valueType = valueType;
    this.memberType = memberType;
    this.members = members;
    hashes = Hashes.ofColumn(memberType, members, count, Allocator.HEAP);
    slots = new int[Integer.highestOneBit(count + 1) * (count < LARGE ? 8 : 4)];
    RowOrder order = RowOrder.of(memberType, memberType);
    for (int member = 0; member < count; member++) {
      if (!members.isNull(member)) {
        slots[find(hashes[member], members, member, order)] = member + 1;
      }
    }
    if (memberType.comparesAsLong()
        && members instanceof LongVector lane
        && Long.compareUnsigned(lane.max() - lane.min(), MAX_BITMAP_SPAN) < 0) {
      base = lane.min();
      bitmap = new long[(int) (lane.max() - base + 1) / Long.SIZE + 1];
      for (int member = 0; member < count; member++) {
        if (!lane.isNull(member)) {
          long bit = lane.values()[member] - base;
          bitmap[(int) (bit >> 6)] |= 1L << bit;
        }
      }
    } else {
      base = 0;
      bitmap = null;
    }
  }

  /// The members are boxed.
  public static ValueSet of(SqlType valueType, Collection<Object> members) {
    SqlType memberType =
        valueType.kind() == TypeKind.ARRAY ? valueType : SqlType.of(valueType.kind());
    VectorBuilder builder = VectorBuilder.of(memberType, Allocator.HEAP, members.size());
    members.forEach(builder::appendValue);
    return new ValueSet(valueType, memberType, builder.build(), builder.size());
  }

  /// A boolean vector, NULL where the value is.
  public LongVector contains(Vector values, int count, Allocator allocator) {
    long[] flags = allocator.longs(count);
    if (bitmap != null) {
      testBits(bitmap, ((LongVector) values).values(), count, flags);
    } else {
      long[] valueHashes = Hashes.ofColumn(valueType, values, count, allocator);
      RowOrder order = RowOrder.of(valueType, memberType);
      for (int row = 0; row < count; row++) {
        flags[row] =
            !values.isNull(row) && slots[find(valueHashes[row], values, row, order)] != 0 ? 1 : 0;
      }
    }
    return new LongVector(flags, values.nulls(), 0, 1);
  }

  private void testBits(long[] bits, long[] values, int count, long[] flags) {
    long lastBit = bits.length * (long) Long.SIZE - 1;
    for (int row = 0; row < count; row++) {
      long offset = values[row] - base;
      long isOutside = (offset | lastBit - offset) >> 63;
      long bit = offset & ~isOutside | lastBit & isOutside;
      flags[row] = bits[(int) (bit >> 6)] >>> bit & 1;
    }
  }

  /// The slot of the member that equals a value, or else a free one.
  private int find(long hash, Vector values, int row, RowOrder order) {
    int mask = slots.length - 1;
    int slot = (int) hash & mask;
    for (; slots[slot] != 0; slot = slot + 1 & mask) {
      int member = slots[slot] - 1;
      if (hashes[member] == hash && order.compare(values, row, members, member) == 0) {
        break;
      }
    }
    return slot;
  }
}
