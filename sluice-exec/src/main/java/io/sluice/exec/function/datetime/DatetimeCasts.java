package io.sluice.exec.function.datetime;

import io.sluice.data.type.Dates;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.function.kernel.Kernel;

/// Casts between dates, times, timestamps and intervals.
public final class DatetimeCasts {
  private DatetimeCasts() {}

  public static Kernel kernel(SqlType from, SqlType to) {
    if (from.kind() == to.kind()) {
      return in -> in.vector(0);
    } else if (from.kind() == TypeKind.DATE) {
      return Kernel.unary(days -> Dates.checkedTimestamp(days, 0));
    }
    return to.kind() == TypeKind.DATE ? Kernel.unary(Dates::dayOf) : in -> in.vector(0);
  }
}
