package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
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
    int[] ids = groups.ids();
    long[] counts = lanes[N];
    long[] sx = lanes[SX];
    long[] sxx = lanes[SXX];
    long[] addedCounts = added(states, N);
    long[] addedSx = added(states, SX);
    long[] addedSxx = added(states, SXX);
    // With one variable these go unused.
    boolean hasY = lanes.length > SY;
    long[] sy = lanes[hasY ? SY : SX];
    long[] syy = lanes[hasY ? SYY : SX];
    long[] sxy = lanes[hasY ? SXY : SX];
    long[] addedSy = added(states, hasY ? SY : SX);
    long[] addedSyy = added(states, hasY ? SYY : SX);
    long[] addedSxy = added(states, hasY ? SXY : SX);
    for (int row = 0; row < states.rowCount(); row++) {
      int group = ids[row];
      double old = (double) counts[group];
      double added = (double) addedCounts[row];
      double count = old + added;
      counts[group] += addedCounts[row];
      double divisor = old == 0 ? 1 : old * added * count;
      double gapX = addToSum(sx, group, addedSx[row], count, added);
      if (!hasY) {
        addToProduct(sxx, group, addedSxx[row], gapX * gapX / divisor);
        continue;
      }
      // This is how PostgreSQL rounds for two variables.
      double inverse = 1 / divisor;
      double gapY = addToSum(sy, group, addedSy[row], count, added);
      addToProduct(sxx, group, addedSxx[row], gapX * gapX * inverse);
      addToProduct(syy, group, addedSyy[row], gapY * gapY * inverse);
      addToProduct(sxy, group, addedSxy[row], gapX * gapY * inverse);
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    Vector[] states = new Vector[lanes.length];
    Arrays.setAll(states, lane -> new LongVector(lanes[lane], null).copy(from, count, allocator));
    return states;
  }

  /// Adds a value to a sum, and returns their gap: the difference of the two means, times both
  /// counts. It is NaN once a value has not been finite.
  private double addToSum(long[] sums, int group, long valueBits, double count, double addedCount) {
    double old = real(sums[group]);
    double value = real(valueBits);
    double sum = old + value;
    sums[group] = bits(sum);
    if (Double.isFinite(sum)) {
      return count == addedCount ? 0 : value * count - sum * addedCount;
    }
    if (Double.isFinite(old) && Double.isFinite(value)) {
      throw FloatSum.overflow(slot);
    }
    return Double.NaN;
  }

  private void addToProduct(long[] sums, int group, long valueBits, double correction) {
    double sum = real(sums[group]) + real(valueBits) + correction;
    if (Math.abs(sum) > Double.MAX_VALUE) {
      throw FloatSum.overflow(slot);
    }
    sums[group] = bits(sum);
  }

  private static long[] added(Chunk states, int lane) {
    return ((LongVector) states.column(lane)).values();
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  private static double real(long bits) {
    return Double.longBitsToDouble(bits);
  }
}
