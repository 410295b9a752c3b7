package io.sluice.data.text;

import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;

/// Prints intervals in the `postgres` style.
record IntervalForm() implements TextForm {
  @Override
  public SqlType type() {
    return SqlType.INTERVAL;
  }

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    out.appendValue(new IntervalSyntax(Ascii.trimmed(utf8, start, end)).parse());
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    Interval interval = Values.getInterval((WideVector) vector, row);
    long previous = appendField(interval.months() / 12, " year", 0, out);
    previous = appendField(interval.months() % 12, " mon", previous, out);
    previous = appendField(interval.days(), " day", previous, out);
    long micros = interval.micros();
    if (micros != 0 || previous == 0) {
      appendSign(micros, previous, out);
      Ascii.appendClock(
          out, Math.abs(micros / Dates.MICROS_PER_HOUR), Math.abs(micros % Dates.MICROS_PER_HOUR));
    }
  }

  /// Returns the last field written, or 0 if there is none yet.
  private static long appendField(long value, String unit, long previous, ByteBuilder out) {
    if (value == 0) {
      return previous;
    }
    appendSign(value, previous, out);
    Ascii.appendPadded(out, Math.abs(value), 1);
    out.append(value == 1 ? unit : unit + "s");
    return value;
  }

  private static void appendSign(long value, long previous, ByteBuilder out) {
    if (previous != 0) {
      out.append(' ');
    }
    if (value < 0 || previous < 0) {
      out.append(value < 0 ? '-' : '+');
    }
  }
}
