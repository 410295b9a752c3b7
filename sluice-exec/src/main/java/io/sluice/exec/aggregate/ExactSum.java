package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.Rows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/// Counts, and sums of integers and fixed numerics.
///
/// A sum is a signed `long` plus a number of carries worth 2^64 each, which has 128 bits of its
/// own. So nothing overflows on the way, and sums that stay small never touch the carries.
final class ExactSum extends Accumulator {
  /// The unit of a state's second column.
  private static final BigInteger EXCESS_UNIT = BigInteger.TEN.pow(Numerics.MAX_PRECISION);

  /// Any 128-bit value whose high half is smaller in magnitude has at most 38 digits.
  private static final long SAFE_HIGH = Numerics.highHalf(EXCESS_UNIT);

  private long[] sums = {};
  private long[] lowCarries = {};
  private long[] highCarries = {};
  private boolean hasCarries;

  /// No sum can overflow before so much more has been added.
  private long headroom = Long.MAX_VALUE;

  ExactSum(Slot slot, Lease lease) {
    super(slot, lease);
  }

  @Override
  void addGroups(int from) {
    sums = extend(sums, from, 0);
    if (hasCarries) {
      extendCarries(from);
    }
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    int count = states.rowCount();
    int[] ids = groups.ids();
    if (states.column(0) instanceof LongVector values) {
      mergeLongs(values, count, groups);
    } else {
      WideVector values = (WideVector) states.column(0);
      addLongs(values.low(), ids, count);
      for (int row = 0; row < count; row++) {
        // The low half went in as signed, which left a negative one 2^64 short.
        carry(ids[row], values.high()[row] + (values.low()[row] >>> 63));
      }
    }
    if (slot.types().size() > 1) {
      addExcess((LongVector) states.column(1), ids, count);
    }
  }

  /// Takes over the groups of a sum without NULLs, in place of having none.
  void copy(ExactSum other) {
    groupCount = other.groupCount;
    hasCarries = other.hasCarries;
    headroom = other.headroom;
    addGroups(0);
    System.arraycopy(other.sums, 0, sums, 0, groupCount);
    if (hasCarries) {
      System.arraycopy(other.lowCarries, 0, lowCarries, 0, groupCount);
      System.arraycopy(other.highCarries, 0, highCarries, 0, groupCount);
    }
  }

  private void mergeLongs(LongVector values, int count, RowGroups groups) {
    if (groups.deferSum(this, values)) {
      return;
    }
    if (groupCount == 1) {
      addToOnlyGroup(values.values(), count);
      return;
    }
    long limit = headroom / Math.max(count, 1);
    if (values.min() < -limit || values.max() > limit) {
      addLongs(values.values(), groups.ids(), count);
      return;
    }
    headroom -= Math.max(-values.min(), values.max()) * count;
    addUnchecked(values.values(), groups.ids(), count);
  }

  private void addUnchecked(long[] values, int[] ids, int count) {
    long[] lane = sums;
    for (int row = 0; row < count; row++) {
      lane[ids[row]] += values[row];
    }
  }

  /// The halves of large values add up without overflow, and so without a branch.
  private void addToOnlyGroup(long[] values, int count) {
    long lowHalves = 0;
    long highHalves = 0;
    for (int row = 0; row < count; row++) {
      lowHalves += values[row] & 0xFFFF_FFFFL;
      highHalves += values[row] >> 32;
    }
    long wrapped = lowHalves + (highHalves << 32);
    addLongs(new long[] {wrapped}, Rows.firstRowRepeated(), 1);
    carry(0, (highHalves + (lowHalves >> 32) >> 32) + (wrapped >>> 63));
  }

  /// Adds to each group its total, which is at most `magnitude` from zero.
  void addTotals(long[] totals, long magnitude) {
    if (magnitude > headroom) {
      addLongs(totals, Rows.all(), groupCount);
    } else {
      headroom -= magnitude;
      addUnchecked(totals, Rows.all(), groupCount);
    }
  }

  private void addLongs(long[] values, int[] ids, int count) {
    headroom = 0;
    long[] lane = sums;
    for (int row = 0; row < count; row++) {
      int group = ids[row];
      long value = values[row];
      long old = lane[group];
      long sum = old + value;
      lane[group] = sum;
      if (((old ^ sum) & (value ^ sum)) < 0) {
        carry(group, Long.signum(value));
      }
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    Vector[] states = new Vector[slot.types().size()];
    if (!hasCarries) {
      Arrays.fill(states, Rows.zeros());
      states[0] = copyBounded(sums, from, count, allocator);
      return states;
    }
    LaneVectorBuilder totals = new LaneVectorBuilder(slot.type(), allocator, count);
    LaneVectorBuilder excess = new LaneVectorBuilder(SqlType.BIGINT, allocator, count);
    for (int group = from; group < from + count; group++) {
      long carries = lowCarries[group];
      if (Numerics.fitsLong(carries, highCarries[group])
          && carries > 1 - SAFE_HIGH
          && carries < SAFE_HIGH) {
        totals.appendWide(sums[group], carries + (sums[group] >> 63), 0);
        excess.appendLong(0);
      } else {
        BigInteger[] parts = exactSum(group).divideAndRemainder(EXCESS_UNIT);
        totals.appendWide(parts[1].longValue(), Numerics.highHalf(parts[1]), 0);
        excess.appendLong(parts[0].longValueExact());
      }
    }
    Arrays.fill(states, excess.build());
    states[0] = totals.build();
    return states;
  }

  /// The sums that these states stand for.
  static Vector total(Chunk states, SqlType type) {
    if (states.columns().length > 1 && !isZero((LongVector) states.column(1))) {
      throw Numerics.overflow(type);
    }
    return states.column(0);
  }

  /// One state's sum, however large.
  static BigDecimal exactTotal(Chunk states, int row, SqlType type) {
    BigDecimal sum = Values.getNumeric(type, states.column(0), row);
    long excess = states.columns().length > 1 ? ((LongVector) states.column(1)).values()[row] : 0;
    return excess == 0
        ? sum
        : sum.add(new BigDecimal(EXCESS_UNIT.multiply(BigInteger.valueOf(excess)), type.scale()));
  }

  @Override
  void clear() {
    super.clear();
    headroom = Long.MAX_VALUE;
    hasCarries = false;
  }

  private static boolean isZero(LongVector values) {
    return values.min() == 0 && values.max() == 0;
  }

  private void addExcess(LongVector excess, int[] ids, int count) {
    if (isZero(excess)) {
      return;
    }
    for (int row = 0; row < count; row++) {
      if (excess.values()[row] != 0) {
        BigInteger amount = EXCESS_UNIT.multiply(BigInteger.valueOf(excess.values()[row]));
        addLongs(new long[] {amount.longValue()}, new int[] {ids[row]}, 1);
        BigInteger carries = amount.subtract(BigInteger.valueOf(amount.longValue())).shiftRight(64);
        carry(ids[row], carries.longValue(), Numerics.highHalf(carries));
      }
    }
  }

  private void carry(int group, long carries) {
    if (carries != 0) {
      carry(group, carries, carries >> 63);
    }
  }

  private void carry(int group, long low, long high) {
    if (!hasCarries) {
      hasCarries = true;
      extendCarries(0);
    }
    lowCarries[group] += low;
    highCarries[group] += high + (Long.compareUnsigned(lowCarries[group], low) < 0 ? 1 : 0);
  }

  private void extendCarries(int from) {
    lowCarries = extend(lowCarries, from, 0);
    highCarries = extend(highCarries, from, 0);
  }

  private BigInteger exactSum(int group) {
    return Numerics.toBigDecimal(lowCarries[group], highCarries[group], 0)
        .unscaledValue()
        .shiftLeft(64)
        .add(BigInteger.valueOf(sums[group]));
  }
}
