package io.sluice.data.vector;

import io.sluice.data.text.Utf8;

/// Where the part of a value ends that compares and hashes, for the types that are
/// `SqlType.hasSuffix`. What follows is only needed to print the value.
///
/// A `character` value's suffix is its trailing spaces. Any other ends with its own length and
/// [#MARK], a byte that UTF-8 never has.
public final class TextKeys {
  private static final byte MARK = (byte) 0xFF;
  private static final int TRAILER_BYTES = Integer.BYTES + 1;

  private TextKeys() {}

  public static int end(TextVector text, int row) {
    byte[] bytes = text.bytes();
    int start = text.start(row);
    int end = text.end(row);
    if (isMarked(text, row)) {
      return end - TRAILER_BYTES - (int) Bytes.INTS.get(bytes, end - TRAILER_BYTES);
    }
    return Utf8.trimEnd(bytes, start, end);
  }

  /// Whether [#endSuffix] ended the value.
  public static boolean isMarked(TextVector text, int row) {
    return text.end(row) > text.start(row) && text.bytes()[text.end(row) - 1] == MARK;
  }

  /// Where the suffix that [#endSuffix] made of a value ends.
  public static int suffixEnd(TextVector text, int row) {
    return text.end(row) - TRAILER_BYTES;
  }

  /// Makes a suffix of what was written since `keyEnd`.
  public static void endSuffix(ByteBuilder out, int keyEnd) {
    Bytes.INTS.set(out.reserve(TRAILER_BYTES), out.length(), out.length() - keyEnd);
    out.setLength(out.length() + Integer.BYTES);
    out.append(MARK);
  }
}
