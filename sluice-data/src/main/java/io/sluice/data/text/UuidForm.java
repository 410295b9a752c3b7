package io.sluice.data.text;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.Uuids;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.util.HexFormat;

/// Reads 32 hexadecimal digits, perhaps in braces and with a hyphen after any four.
record UuidForm() implements TextForm {
  private static final int BYTES = Uuids.BYTES;

  @Override
  public SqlType type() {
    return SqlType.UUID;
  }

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    boolean isBraced = end - start >= 2 && utf8[start] == '{' && utf8[end - 1] == '}';
    int next = isBraced ? start + 1 : start;
    int last = isBraced ? end - 1 : end;
    byte[] value = new byte[BYTES];
    int count = 0;
    while (count < BYTES
        && next + 1 < last
        && HexFormat.isHexDigit(utf8[next])
        && HexFormat.isHexDigit(utf8[next + 1])) {
      int high = HexFormat.fromHexDigit(utf8[next++]);
      value[count++] = (byte) (high << 4 | HexFormat.fromHexDigit(utf8[next++]));
      if (count % 2 == 0 && count < BYTES && next < last && utf8[next] == '-') {
        next++;
      }
    }
    if (count < BYTES || next < last) {
      throw Ascii.invalid(
          SqlState.INVALID_TEXT_REPRESENTATION, type(), Ascii.trimmed(utf8, start, end));
    }
    ((TextVectorBuilder) out).appendBytes(value, 0, BYTES);
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    TextVector text = (TextVector) vector;
    for (int i = 0; i < BYTES; i++) {
      if (i >= 4 && i <= 10 && i % 2 == 0) {
        out.append('-');
      }
      byte value = text.bytes()[text.start(row) + i];
      out.append(HexFormat.of().toHighHexDigit(value));
      out.append(HexFormat.of().toLowHexDigit(value));
    }
  }
}
