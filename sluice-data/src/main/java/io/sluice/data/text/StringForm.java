package io.sluice.data.text;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

record StringForm(SqlType type) implements TextForm {
  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    Utf8.validate(utf8, start, end);
    ((TextVectorBuilder) out).appendBytes(utf8, start, Utf8.fit(utf8, start, end, type, false));
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    TextVector text = (TextVector) vector;
    int start = text.start(row);
    int end = text.end(row);
    out.append(text.bytes(), start, end);
    if (type.kind() == TypeKind.CHAR) {
      for (int length = Utf8.length(text.bytes(), start, end);
          length < type.precision();
          length++) {
        out.append(' ');
      }
    }
  }
}
