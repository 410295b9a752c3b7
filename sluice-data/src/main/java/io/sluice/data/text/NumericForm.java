package io.sluice.data.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;
import java.math.BigDecimal;

record NumericForm(SqlType type) implements TextForm {
  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    int first = start + Ascii.signLength(utf8, start, end);
    int point = Ascii.point(utf8, first, end);
    long magnitude = Ascii.unscaled(utf8, first, point, end);
    int written = Math.max(end - point - 1, 0);
    int scale = type.isFixedNumeric() ? type.scale() : written;
    int room = Numerics.MAX_NARROW_PRECISION;
    if (type.isFixedNumeric()) {
      room = Math.min(room, type.precision());
    }
    if (magnitude < 0 || written > scale || point - first + scale > room) {
      out.appendValue(parseUnusual(Ascii.trimmed(utf8, start, end)));
      return;
    }
    magnitude *= Numerics.powerOfTen(scale - written);
    long unscaled = utf8[start] == '-' ? -magnitude : magnitude;
    ((LaneVectorBuilder) out).appendWide(unscaled, unscaled >> 63, scale);
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    if (vector instanceof LongVector narrow) {
      Ascii.appendDecimal(out, narrow.values()[row], type.scale());
    } else if (vector instanceof WideVector wide
        && Numerics.fitsLong(wide.low()[row], wide.high()[row])) {
      int scale = type.isFixedNumeric() ? type.scale() : (int) wide.scales()[row];
      Ascii.appendDecimal(out, wide.low()[row], scale);
    } else {
      out.append(Values.getNumeric(type, vector, row).toPlainString());
    }
  }

  private BigDecimal parseUnusual(String text) {
    BigDecimal value = NumberSyntax.decimal(text, type);
    if (value != null) {
      return value;
    }
    if (text.matches("(?i)nan|[+-]?inf(inity)?")) {
      throw SluiceException.unsupported("the numeric value " + text);
    }
    throw Ascii.invalid(SqlState.INVALID_TEXT_REPRESENTATION, type, text);
  }
}
