package io.sluice.data.text;

import io.sluice.data.json.JsonSyntax;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

/// Checks JSON, and keeps its text.
record JsonForm() implements TextForm {
  @Override
  public SqlType type() {
    return SqlType.JSON;
  }

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    Utf8.validate(utf8, start, end);
    JsonSyntax.validate(utf8, start, end);
    ((TextVectorBuilder) out).appendBytes(utf8, start, end);
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    TextVector text = (TextVector) vector;
    out.append(text.bytes(), text.start(row), text.end(row));
  }
}
