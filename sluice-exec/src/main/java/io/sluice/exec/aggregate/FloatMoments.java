package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/// The count, sums and sums of squared deviations of one variable, or of two and their products.
///
/// It updates deviations as Youngs and Cramer do, so a large mean costs no accuracy. The state's
/// columns are N, Sx and Sxx, and for two variables also Sy, Syy and Sxy.
final class FloatMoments extends Accumulator {
  private static final int N = 0;
  private static final int SX = 1;
  private static final int SXX = 2;
  private static final int SY = 3;
  private static final int SYY = 4;
  private static final int SXY = 5;

  /// One state. That of one variable has zeros for the other.
  record Sums(double n, double sx, double sxx, double sy, double syy, double sxy) {
    static Sums of(Chunk states, int row) {
      double sx = get(states, SX, row);
      double sy = get(states, SY, row);
      // An infinite value has no deviation, even when it is alone.
      return new Sums(
          (double) ((LongVector) states.column(N)).values()[row],
          sx,
          Double.isFinite(sx) ? get(states, SXX, row) : Double.NaN,
          sy,
          Double.isFinite(sy) ? get(states, SYY, row) : Double.NaN,
          Double.isFinite(sx) && Double.isFinite(sy) ? get(states, SXY, row) : Double.NaN);
    }

    private static double get(Chunk states, int column, int row) {
      return column < states.columns().length
          ? ((LongVector) states.column(column)).getDouble(row)
          : 0;
    }
  }

  private final long[][] lanes;

  FloatMoments(Slot slot, Lease lease) {
    super(slot, lease);
    lanes = new long[slot.types().size()][0];
  }

  static List<SqlType> stateTypes(int variables) {
    List<SqlType> types = new ArrayList<>(List.of(SqlType.BIGINT));
    types.addAll(Collections.nCopies(variables == 1 ? SXX : SXY, SqlType.DOUBLE));
    return types;
  }

  /// SQL writes the dependent variable, Y, first.
  static Vector[] rowStates(Vector ones, Chunk arguments) {
    Vector zeros = Rows.zeros();
    return arguments.columns().length == 1
        ? new Vector[] {ones, arguments.column(0), zeros}
        : new Vector[] {ones, arguments.column(1), zeros, arguments.column(0), zeros, zeros};
  }

  @Override
  void addGroups(int from) {
    Arrays.setAll(lanes, lane -> extend(lanes[lane], from, 0));
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    Merge merge = new Merge(states, groups);
    long[] gapsX = merge.addToSums(SX);
    merge.addToProducts(SXX, gapsX, gapsX);
    if (lanes.length > SY) {
      long[] gapsY = merge.addToSums(SY);
      merge.addToProducts(SYY, gapsY, gapsY);
      merge.addToProducts(SXY, gapsX, gapsY);
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    Vector[] states = new Vector[lanes.length];
    Arrays.setAll(states, lane -> new LongVector(lanes[lane], null).copy(from, count, allocator));
    return states;
  }

  /// Takes a chunk in one lane at a time, so that no row waits for the division of the one before.
  private final class Merge {
    private final Chunk states;
    private final int[] ids;
    private final int rowCount;
    private final Scratch scratch;
    private final long[] addedCounts;
    private final long[] oldCounts;

    /// For two variables their inverses, which is how PostgreSQL rounds.
    private final long[] divisors;

    Merge(Chunk states, RowGroups groups) {
      this.states = states;
      ids = groups.ids();
      rowCount = states.rowCount();
      scratch = groups.scratch();
      addedCounts = added(N);
      oldCounts = scratch.longs(rowCount);
      divisors = scratch.longs(rowCount);
      long[] counts = lanes[N];
      for (int row = 0; row < rowCount; row++) {
        long old = counts[ids[row]];
        long count = old + addedCounts[row];
        counts[ids[row]] = count;
        oldCounts[row] = old;
        double divisor = old == 0 ? 1 : (double) old * (double) addedCounts[row] * (double) count;
        divisors[row] = bits(lanes.length > SY ? 1 / divisor : divisor);
      }
    }

    /// Returns each row's gap: the difference of the two means, times both counts. It is NaN once a
    /// value has not been finite.
    long[] addToSums(int lane) {
      long[] sums = lanes[lane];
      long[] values = added(lane);
      long[] gaps = scratch.longs(rowCount);
      for (int row = 0; row < rowCount; row++) {
        double old = real(sums[ids[row]]);
        double value = real(values[row]);
        double sum = old + value;
        sums[ids[row]] = bits(sum);
        double gap =
            oldCounts[row] == 0
                ? 0
                : value * (double) (oldCounts[row] + addedCounts[row])
                    - sum * (double) addedCounts[row];
        if (!Double.isFinite(sum)) {
          if (Double.isFinite(old) && Double.isFinite(value)) {
            throw FloatSum.overflow(slot);
          }
          gap = Double.NaN;
        }
        gaps[row] = bits(gap);
      }
      return gaps;
    }

    void addToProducts(int lane, long[] leftGaps, long[] rightGaps) {
      long[] sums = lanes[lane];
      long[] values = added(lane);
      boolean isInverted = lanes.length > SY;
      for (int row = 0; row < rowCount; row++) {
        double product = real(leftGaps[row]) * real(rightGaps[row]);
        double correction =
            isInverted ? product * real(divisors[row]) : product / real(divisors[row]);
        double sum = real(sums[ids[row]]) + real(values[row]) + correction;
        if (Math.abs(sum) > Double.MAX_VALUE) {
          throw FloatSum.overflow(slot);
        }
        sums[ids[row]] = bits(sum);
      }
    }

    private long[] added(int lane) {
      return ((LongVector) states.column(lane)).values();
    }
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  private static double real(long bits) {
    return Double.longBitsToDouble(bits);
  }
}
