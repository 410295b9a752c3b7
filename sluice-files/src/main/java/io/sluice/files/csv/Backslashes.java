package io.sluice.files.csv;

import io.sluice.data.vector.ByteBuilder;
import java.util.HexFormat;

/// The escapes of PostgreSQL's text format, which has no quotes.
final class Backslashes {
  private static final String CONTROLS = "\b\f\n\r\t\013";
  private static final String LETTERS = "bfnrtv";

  private Backslashes() {}

  /// Escapes the bytes from `start` on.
  static void escape(ByteBuilder out, int start, int delimiter) {
    byte[] bytes = out.bytes();
    int first = start;
    while (first < out.length() && isPlain(bytes[first], delimiter)) {
      first++;
    }
    if (first == out.length()) {
      return;
    }
    for (byte character : out.cut(first)) {
      int control = CONTROLS.indexOf(character);
      if (control >= 0 || character == '\\' || character == delimiter) {
        out.append('\\');
      }
      out.append(control >= 0 ? LETTERS.charAt(control) : character);
    }
  }

  /// Replaces the escapes in place, and returns the new end. No backslash comes last.
  static int unescape(byte[] bytes, int start, int end) {
    int kept = start;
    for (int next = start; next < end; ) {
      int character = bytes[next++];
      if (character == '\\') {
        boolean isHex =
            bytes[next] == 'x' && next + 1 < end && HexFormat.isHexDigit(bytes[next + 1]);
        int radix = isHex ? 16 : 8;
        int first = isHex ? next + 1 : next;
        int last = first;
        for (character = 0;
            last < Math.min(next + 3, end) && Character.digit(bytes[last], radix) >= 0;
            last++) {
          character = character * radix + Character.digit(bytes[last], radix);
        }
        if (last == first) {
          int letter = LETTERS.indexOf(bytes[next]);
          character = letter >= 0 ? CONTROLS.charAt(letter) : bytes[next];
          last++;
        }
        next = last;
      }
      bytes[kept++] = (byte) character;
    }
    return kept;
  }

  private static boolean isPlain(byte character, int delimiter) {
    return (character & 0xFF) > '\r' && character != '\\' && character != delimiter;
  }
}
