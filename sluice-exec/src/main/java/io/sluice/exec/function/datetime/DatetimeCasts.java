package io.sluice.exec.function.datetime;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import java.util.List;

/// Casts between dates, times, timestamps and intervals.
public final class DatetimeCasts {
  private DatetimeCasts() {}

  public static Kernel kernel(SqlType from, SqlType to) {
    Kernel cast = between(from.kind(), to.kind());
    if (to.precision() == 0 || to.kind() == TypeKind.INTERVAL) {
      return cast;
    }
    return in ->
        Timestamps.map(
            in.with(List.of(to), to, cast.apply(in)), 0, value -> Dates.round(value, to));
  }

  private static Kernel between(TypeKind from, TypeKind to) {
    if (from == to) {
      return in -> in.vector(0);
    } else if (from == TypeKind.TIMESTAMPTZ) {
      return chain(DatetimeCasts::changeZone, between(TypeKind.TIMESTAMP, to));
    } else if (to == TypeKind.TIMESTAMPTZ) {
      return chain(between(from, TypeKind.TIMESTAMP), DatetimeCasts::changeZone);
    } else if (from == TypeKind.DATE && to == TypeKind.TIMESTAMP) {
      return Kernel.unary(days -> Dates.toTimestamp(days, 0));
    } else if (from == TypeKind.TIMESTAMP && to != TypeKind.INTERVAL) {
      return to == TypeKind.DATE
          ? Kernel.unary(Dates::toDate)
          : in -> Kernel.unary(Dates::timeOf).apply(Infinities.hidden(in, 0));
    } else if (from == TypeKind.TIME && to == TypeKind.INTERVAL) {
      return Intervals.kernel((in, row) -> new Interval(0, 0, in.getLong(0, row)));
    } else if (from == TypeKind.INTERVAL && to == TypeKind.TIME) {
      return Kernel.toLane((in, row) -> Dates.timeOf(in.getInterval(0, row).micros()));
    }
    throw new SluiceException(
        SqlState.CANNOT_COERCE, "cannot cast type " + from.sqlName() + " to " + to.sqlName());
  }

  /// Casts by way of `timestamp`.
  private static Kernel chain(Kernel first, Kernel second) {
    return in ->
        second.apply(in.with(List.of(SqlType.TIMESTAMP), in.resultType(), first.apply(in)));
  }

  /// From one type of timestamp to the other.
  private static Vector changeZone(Arguments in) {
    Zone zone = Timestamps.sessionZone(in);
    if (zone.isUtc()) {
      return in.vector(0);
    }
    return in.type(0).kind() == TypeKind.TIMESTAMPTZ
        ? Timestamps.map(in, 0, zone::toTimestamp)
        : Timestamps.map(in, 0, zone::toInstant);
  }
}
