package io.sluice.exec.function.scalar;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.util.Collection;
import java.util.LinkedHashSet;
import org.jspecify.annotations.Nullable;

/// The constants of an `IN` list, none of them NULL. Thread-safe.
public final class ValueSet {
  private static final int MAX_BITMAP_SPAN = 1 << 18;

  private final SqlType valueType;
  private final SqlType memberType;
  private final Vector members;
  private final long[] hashes;

  /// Open addressing: a member's index plus one, or zero.
  private final int[] slots;

  /// For members in a small range: a bit for each value from `base` on, then at least one zero.
  private final long @Nullable [] bitmap;

  private final long base;

  /// The members are boxed, and compare with values of the type.
  public ValueSet(SqlType valueType, Collection<Object> boxedMembers) {
    this.valueType = valueType;
    memberType = SqlType.of(valueType.kind());
    VectorBuilder builder = VectorBuilder.of(memberType, Allocator.HEAP, boxedMembers.size());
    new LinkedHashSet<>(boxedMembers).forEach(builder::appendValue);
    members = builder.build();
    int count = builder.size();
    hashes = Hashes.ofColumn(memberType, members, count, Allocator.HEAP);
    slots = new int[Integer.highestOneBit(count + 1) * 8];
    for (int member = 0; member < count; member++) {
      int slot = (int) hashes[member] & slots.length - 1;
      while (slots[slot] != 0) {
        slot = slot + 1 & slots.length - 1;
      }
      slots[slot] = member + 1;
    }
    if (members instanceof LongVector lane
        && Long.compareUnsigned(lane.max() - lane.min(), MAX_BITMAP_SPAN) < 0) {
      base = lane.min();
      bitmap = new long[(int) (lane.max() - base + 1) / Long.SIZE + 1];
      for (int member = 0; member < count; member++) {
        long bit = lane.values()[member] - base;
        bitmap[(int) (bit >> 6)] |= 1L << bit;
      }
    } else {
      base = 0;
      bitmap = null;
    }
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
        flags[row] = !values.isNull(row) && probe(valueHashes[row], values, row, order) ? 1 : 0;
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

  private boolean probe(long hash, Vector values, int row, RowOrder order) {
    int mask = slots.length - 1;
    for (int slot = (int) hash & mask; slots[slot] != 0; slot = slot + 1 & mask) {
      int member = slots[slot] - 1;
      if (hashes[member] == hash && order.compare(values, row, members, member) == 0) {
        return true;
      }
    }
    return false;
  }
}
