package io.sluice.data.text;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.ObjectName;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.math.BigInteger;

record IntegerForm(SqlType type) implements TextForm {
  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    long magnitude = Ascii.digits(utf8, start + Ascii.signLength(utf8, start, end), end);
    long value;
    if (magnitude >= 0) {
      value = utf8[start] == '-' ? -magnitude : magnitude;
    } else {
      value = parseUnusual(Ascii.trimmed(utf8, start, end));
    }
    if (type.kind() == TypeKind.INTEGER && value != (int) value
        || type.kind() == TypeKind.SMALLINT && value != (short) value
        || type.kind() == TypeKind.OID
            && (value < Integer.MIN_VALUE || value > ObjectName.MAX_OID)) {
      throw Ascii.outOfRange(type, Ascii.trimmed(utf8, start, end));
    }
    ((LaneVectorBuilder) out)
        .appendLong(type.kind() == TypeKind.OID ? value & ObjectName.MAX_OID : value);
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    Ascii.appendDecimal(out, ((LongVector) vector).values()[row], 0);
  }

  private long parseUnusual(String text) {
    BigInteger value = NumberSyntax.integer(text, type);
    if (value == null) {
      throw Ascii.invalid(SqlState.INVALID_TEXT_REPRESENTATION, type, text);
    }
    if (value.bitLength() >= Long.SIZE) {
      throw Ascii.outOfRange(type, text);
    }
    return value.longValue();
  }
}
