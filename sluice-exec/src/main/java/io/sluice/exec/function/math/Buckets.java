package io.sluice.exec.function.math;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.rows.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.IntStream;

/// `width_bucket(value, first bound, last bound, count)`. The bounds may descend.
final class Buckets {
  private Buckets() {}

  static long ofDouble(Arguments in, int row) {
    double value = in.getDouble(0, row);
    double first = in.getDouble(1, row);
    double last = in.getDouble(2, row);
    long count = count(in, row, first == last);
    if (Double.isNaN(value) || !Double.isFinite(first) || !Double.isFinite(last)) {
      throw invalid("the operand cannot be NaN, and the bounds must be finite");
    }
    if (first < last ? value < first : value > first) {
      return 0;
    } else if (first < last ? value >= last : value <= last) {
      return count + 1;
    }
    double shrink = Double.isInfinite(last - first) ? 0.5 : 1;
    double share = (value * shrink - first * shrink) / (last * shrink - first * shrink);
    return Math.min((long) ((double) count * share) + 1, count);
  }

  static long ofNumeric(Arguments in, int row) {
    BigDecimal first = in.getNumeric(1, row);
    BigDecimal width = in.getNumeric(2, row).subtract(first);
    BigDecimal count = BigDecimal.valueOf(count(in, row, width.signum() == 0));
    BigDecimal before =
        in.getNumeric(0, row).subtract(first).multiply(count).divide(width, 0, RoundingMode.FLOOR);
    return before.signum() < 0 ? 0 : before.min(count).longValue() + 1;
  }

  /// `width_bucket(value, thresholds)`: how many of the ascending thresholds the value has reached.
  static Vector ofThresholds(Arguments in) {
    ArrayCodec codec = ArrayCodec.of(in.type(1));
    ValueOrder order = ValueOrder.of(in.type(0));
    VectorBuilder elements = VectorBuilder.of(in.type(0), in.allocator(), 16);
    return Kernel.toLane(
            (_, row) -> {
              elements.clear();
              int end = codec.read(in.text(1), row, elements);
              Vector thresholds = elements.build();
              if (IntStream.range(0, end).anyMatch(thresholds::isNull)) {
                throw new SluiceException(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "thresholds array must not contain NULLs");
              }
              int start = 0;
              while (start < end) {
                int middle = (start + end) >>> 1;
                if (order.compare(in.vector(0), row, thresholds, middle) < 0) {
                  end = middle;
                } else {
                  start = middle + 1;
                }
              }
              return start;
            })
        .apply(in);
  }

  private static long count(Arguments in, int row, boolean isEmptyRange) {
    if (in.getLong(3, row) <= 0) {
      throw invalid("count must be greater than zero");
    } else if (isEmptyRange) {
      throw invalid("lower bound cannot equal upper bound");
    }
    return in.getLong(3, row);
  }

  private static SluiceException invalid(String message) {
    return new SluiceException(SqlState.INVALID_ARGUMENT_FOR_WIDTH_BUCKET, message);
  }
}
