package io.sluice.exec.function.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/// The formats of `encode` and `decode`.
enum BinaryText {
  HEX,
  BASE64,
  ESCAPE;

  private static final int BASE64_LINE_BYTES = 57;

  static BinaryText of(String name) {
    for (BinaryText format : values()) {
      if (format.name().equalsIgnoreCase(name)) {
        return format;
      }
    }
    throw new SluiceException(
        SqlState.INVALID_PARAMETER_VALUE, "unrecognized encoding: \"" + name + "\"");
  }

  void encode(TextVector data, int row, TextVectorBuilder out) {
    byte[] bytes = data.bytes();
    int start = data.start(row);
    int end = data.end(row);
    switch (this) {
      case HEX -> appendHex(bytes, start, end, out.bytes());
      case BASE64 -> {
        for (int line = start; line < end; line += BASE64_LINE_BYTES) {
          int length = Math.min(BASE64_LINE_BYTES, end - line);
          byte[] digits =
              Base64.getEncoder().encode(Arrays.copyOfRange(bytes, line, line + length));
          out.bytes().append(digits, 0, digits.length);
          out.bytes().append(length == BASE64_LINE_BYTES ? "\n" : "");
        }
      }
      case ESCAPE -> {
        for (int i = start; i < end; i++) {
          if (bytes[i] <= 0) {
            out.bytes()
                .append(bytes[i] == 0 ? "\\000" : "\\" + Integer.toOctalString(bytes[i] & 0xFF));
          } else {
            out.bytes().append(bytes[i] == '\\' ? "\\\\" : Character.toString(bytes[i]));
          }
        }
      }
    }
    out.endValue();
  }

  void decode(String text, TextVectorBuilder out) {
    if (this == BASE64) {
      byte[] bytes = decodeBase64(text.replaceAll("[ \t\r\n]", ""));
      out.appendBytes(bytes, 0, bytes.length);
      return;
    }
    if (this == ESCAPE && text.startsWith("\\x")) {
      throw new SluiceException(
          SqlState.INVALID_TEXT_REPRESENTATION, "invalid input syntax for type bytea");
    }
    byte[] literal = (this == HEX ? "\\x" + text : text).getBytes(StandardCharsets.UTF_8);
    TextForm.of(SqlType.BYTEA).parse(literal, 0, literal.length, out);
  }

  static void appendHex(byte[] bytes, int start, int end, ByteBuilder out) {
    for (int i = start; i < end; i++) {
      out.append(HexFormat.of().toHighHexDigit(bytes[i]));
      out.append(HexFormat.of().toLowHexDigit(bytes[i]));
    }
  }

  private static byte[] decodeBase64(String digits) {
    if (digits.length() % 4 != 0) {
      throw new SluiceException(SqlState.INVALID_PARAMETER_VALUE, "invalid base64 end sequence")
          .hint("Input data is missing padding, is truncated, or is otherwise corrupted.");
    }
    try {
      return Base64.getDecoder().decode(digits);
    } catch (IllegalArgumentException malformed) {
      throw new SluiceException(SqlState.INVALID_PARAMETER_VALUE, "invalid base64 sequence")
          .causedBy(malformed);
    }
  }
}
