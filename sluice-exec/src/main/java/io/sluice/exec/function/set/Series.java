package io.sluice.exec.function.set;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.datetime.Timestamps;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Memo;
import java.math.BigDecimal;

/// Values from a start to a stop, a step apart.
final class Series {
  private Series() {}

  static class Integers implements SetKernel.Reader {
    final Arguments in;
    private long next;
    private long step;

    /// Unsigned, since a series may span every `bigint`.
    private long stepsLeft;

    private boolean hasMore;

    Integers(Arguments in) {
      this.in = in;
    }

    @Override
    public void start(int row) {
      count(in.getLong(0, row), in.getLong(1, row), in.size() > 2 ? in.getLong(2, row) : 1);
    }

    final void count(long first, long last, long by) {
      next = first;
      step = by;
      int direction = direction(Long.signum(by));
      hasMore = direction > 0 ? first <= last : first >= last;
      stepsLeft = Long.divideUnsigned((last - first) * direction, by * direction);
    }

    @Override
    public final int read(int most, VectorBuilder out) {
      if (!hasMore) {
        return 0;
      }
      hasMore = Long.compareUnsigned(stepsLeft, most) >= 0;
      int count = hasMore ? most : (int) stepsLeft + 1;
      ((LaneVectorBuilder) out).appendSequence(next, step, count);
      next += count * step;
      stepsLeft -= count;
      return count;
    }
  }

  /// An array's subscripts.
  static final class Subscripts extends Integers {
    private final ArrayCodec codec;

    Subscripts(Arguments in) {
      super(in);
      codec = ArrayCodec.of(in.type(0));
    }

    @Override
    public void start(int row) {
      int length = in.getLong(1, row) == 1 ? codec.length(in.text(0), row) : 0;
      if (in.size() > 2 && in.getLong(2, row) != 0) {
        count(length, 1, -1);
      } else {
        count(1, length, 1);
      }
    }
  }

  static final class Decimals extends SetKernel.OneByOne {
    private final Arguments in;
    private BigDecimal next = BigDecimal.ZERO;
    private BigDecimal last = BigDecimal.ZERO;
    private BigDecimal step = BigDecimal.ONE;
    private int direction;

    Decimals(Arguments in) {
      this.in = in;
    }

    @Override
    public void start(int row) {
      next = in.getNumeric(0, row);
      last = in.getNumeric(1, row);
      step = in.size() > 2 ? in.getNumeric(2, row) : BigDecimal.ONE;
      direction = direction(step.signum());
    }

    @Override
    protected boolean appendNext(VectorBuilder out) {
      if (Integer.signum(next.compareTo(last)) == direction) {
        return false;
      }
      out.appendValue(next);
      next = next.add(step);
      return true;
    }
  }

  /// Each is the one before plus the step, so a day of the month that was cut short stays so.
  static final class Instants extends SetKernel.OneByOne {
    private final Arguments in;
    private final Memo<Zone> namedZones = new Memo<>(Timestamps::namedZone);
    private Zone zone;
    private long next;
    private long last;
    private Interval step = new Interval(0, 0, 0);
    private int direction;

    Instants(Arguments in) {
      this.in = in;
      zone = in.type(0).kind() == TypeKind.TIMESTAMPTZ ? Zone.of(in.clock().zone()) : Zone.UTC;
    }

    @Override
    public void start(int row) {
      next = in.getLong(0, row);
      last = in.getLong(1, row);
      step = in.getInterval(2, row);
      if (in.size() > 3) {
        zone = namedZones.get(in.text(3), row);
      }
      direction =
          direction(Long.signum(step.wholeDays() != 0 ? step.wholeDays() : step.microsOfLastDay()));
    }

    @Override
    protected boolean appendNext(VectorBuilder out) {
      if (Long.compare(next, last) == direction) {
        return false;
      }
      if (!Dates.isFiniteTimestamp(next)) {
        throw new SluiceException(
            SqlState.INVALID_PARAMETER_VALUE, "a series cannot start at infinity");
      }
      ((LaneVectorBuilder) out).appendLong(next);
      next = Timestamps.add(next, step, 1, zone);
      return true;
    }
  }

  private static int direction(int signOfStep) {
    if (signOfStep == 0) {
      throw new SluiceException(SqlState.INVALID_PARAMETER_VALUE, "step size cannot equal zero");
    }
    return signOfStep;
  }
}
