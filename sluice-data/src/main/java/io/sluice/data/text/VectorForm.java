package io.sluice.data.text;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

/// Reads and prints an `int2vector` or an `oidvector`, as in `1 3`.
record VectorForm(SqlType type, ArrayForm array) implements TextForm {
  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    String text = Ascii.trimmed(utf8, start, end);
    if (!text.matches("[-+\\d\\s]*")) {
      throw Ascii.invalid(SqlState.INVALID_TEXT_REPRESENTATION, type, text);
    }
    out.appendValue(array.parse("{" + text.replaceAll("\\s+", ",") + "}"));
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    String text = array.format(vector, row);
    out.append(text.substring(1, text.length() - 1).replace(',', ' '));
  }
}
