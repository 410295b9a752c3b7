package io.sluice.data.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.util.HexFormat;

/// Reads the hex and the escape format, and prints the hex format.
record ByteaForm() implements TextForm {
  @Override
  public SqlType type() {
    return SqlType.BYTEA;
  }

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    TextVectorBuilder builder = (TextVectorBuilder) out;
    ByteBuilder bytes = builder.bytes();
    byte[] target = bytes.reserve(end - start);
    boolean isHex = end - start >= 2 && utf8[start] == '\\' && utf8[start + 1] == 'x';
    bytes.setLength(
        isHex
            ? decodeHex(utf8, start + 2, end, target, bytes.length())
            : decodeEscapes(utf8, start, end, target, bytes.length()));
    builder.endValue();
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    TextVector text = (TextVector) vector;
    out.append('\\');
    out.append('x');
    for (int i = text.start(row); i < text.end(row); i++) {
      out.append(HexFormat.of().toHighHexDigit(text.bytes()[i]));
      out.append(HexFormat.of().toLowHexDigit(text.bytes()[i]));
    }
  }

  private static int decodeHex(byte[] utf8, int next, int end, byte[] target, int length) {
    while (next < end) {
      if (Ascii.isSpace(utf8[next])) {
        next++;
      } else if (next + 1 < end
          && HexFormat.isHexDigit(utf8[next])
          && HexFormat.isHexDigit(utf8[next + 1])) {
        int high = HexFormat.fromHexDigit(utf8[next]);
        target[length++] = (byte) (high << 4 | HexFormat.fromHexDigit(utf8[next + 1]));
        next += 2;
      } else {
        throw new SluiceException(
            SqlState.INVALID_PARAMETER_VALUE,
            "invalid hexadecimal data: each byte takes two hexadecimal digits");
      }
    }
    return length;
  }

  private int decodeEscapes(byte[] utf8, int start, int end, byte[] target, int length) {
    int next = start;
    while (next < end) {
      if (utf8[next] != '\\') {
        target[length++] = utf8[next++];
      } else if (next + 1 < end && utf8[next + 1] == '\\') {
        target[length++] = '\\';
        next += 2;
      } else if (next + 3 < end
          && (utf8[next + 1] & ~3) == '0'
          && (utf8[next + 2] & ~7) == '0'
          && (utf8[next + 3] & ~7) == '0') {
        target[length++] =
            (byte) (utf8[next + 1] << 6 | (utf8[next + 2] & 7) << 3 | utf8[next + 3] & 7);
        next += 4;
      } else {
        throw Ascii.invalid(
            SqlState.INVALID_TEXT_REPRESENTATION, type(), Ascii.trimmed(utf8, start, end));
      }
    }
    return length;
  }
}
