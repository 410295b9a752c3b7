package io.sluice.data.text;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

record BooleanForm() implements TextForm {
  @Override
  public SqlType type() {
    return SqlType.BOOLEAN;
  }

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    int first = start;
    int last = end;
    while (first < last && Ascii.isSpace(utf8[first])) {
      first++;
    }
    while (last > first && Ascii.isSpace(utf8[last - 1])) {
      last--;
    }
    boolean isTrue = abbreviatesAny(utf8, first, last, "true", "yes", "on", "1");
    // A lone "o" and the empty string abbreviate words of both kinds.
    if (isTrue == abbreviatesAny(utf8, first, last, "false", "no", "off", "0")) {
      throw Ascii.invalid(
          SqlState.INVALID_TEXT_REPRESENTATION, type(), Ascii.trimmed(utf8, start, end));
    }
    ((LaneVectorBuilder) out).appendLong(isTrue ? 1 : 0);
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    out.append(((LongVector) vector).values()[row] != 0 ? 't' : 'f');
  }

  private static boolean abbreviatesAny(byte[] utf8, int start, int end, String... words) {
    for (String word : words) {
      int next = start;
      while (next < end
          && next - start < word.length()
          && Character.toLowerCase(utf8[next] & 0xFF) == word.charAt(next - start)) {
        next++;
      }
      if (next == end) {
        return true;
      }
    }
    return false;
  }
}
