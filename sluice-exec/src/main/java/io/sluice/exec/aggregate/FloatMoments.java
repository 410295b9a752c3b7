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
    long[][] added = new long[lanes.length][];
    Arrays.setAll(added, lane -> ((LongVector) states.column(lane)).values());
    int[] ids = groups.ids();
    for (int row = 0; row < states.rowCount(); row++) {
      mergeRow(ids[row], added, row);
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    Vector[] states = new Vector[lanes.length];
    Arrays.setAll(states, lane -> new LongVector(lanes[lane], null).copy(from, count, allocator));
    return states;
  }

  private void mergeRow(int group, long[][] added, int row) {
    double oldCount = (double) lanes[N][group];
    double addedCount = (double) added[N][row];
    lanes[N][group] += added[N][row];
    double count = oldCount + addedCount;
    // Each gap is the difference of the two means, times both counts.
    double divisor = oldCount == 0 ? 1 : oldCount * addedCount * count;
    double gapX = addToSum(SX, group, real(added[SX][row]), oldCount, addedCount);
    if (lanes.length <= SY) {
      addToProducts(SXX, group, real(added[SXX][row]), gapX * gapX / divisor);
      return;
    }
    double gapY = addToSum(SY, group, real(added[SY][row]), oldCount, addedCount);
    double weight = 1 / divisor;
    addToProducts(SXX, group, real(added[SXX][row]), gapX * gapX * weight);
    addToProducts(SYY, group, real(added[SYY][row]), gapY * gapY * weight);
    addToProducts(SXY, group, real(added[SXY][row]), gapX * gapY * weight);
  }

  /// Returns the gap, which is NaN once a value has not been finite.
  private double addToSum(int lane, int group, double added, double oldCount, double addedCount) {
    double old = real(lanes[lane][group]);
    double sum = old + added;
    lanes[lane][group] = Double.doubleToRawLongBits(sum);
    if (!Double.isFinite(sum)) {
      if (Double.isFinite(old) && Double.isFinite(added)) {
        throw FloatSum.overflow(slot);
      }
      return Double.NaN;
    }
    return oldCount == 0 ? 0 : added * (oldCount + addedCount) - sum * addedCount;
  }

  private void addToProducts(int lane, int group, double added, double correction) {
    double sum = real(lanes[lane][group]) + added + correction;
    if (Double.isInfinite(sum)) {
      throw FloatSum.overflow(slot);
    }
    lanes[lane][group] = Double.doubleToRawLongBits(sum);
  }

  private static double real(long bits) {
    return Double.longBitsToDouble(bits);
  }
}
