package io.sluice.data.text;

import io.sluice.data.json.JsonCursor;
import io.sluice.data.json.JsonSyntax;
import io.sluice.data.json.JsonbCodec;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

/// Checks JSON, and keeps its value.
record JsonbForm() implements TextForm {
  @Override
  public SqlType type() {
    return SqlType.JSONB;
  }

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    Utf8.validate(utf8, start, end);
    JsonSyntax.validate(utf8, start, end);
    TextVectorBuilder values = (TextVectorBuilder) out;
    JsonbCodec.write(JsonbCodec.parse(utf8, start, end), values.bytes());
    values.endValue();
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    JsonCursor.Value text = JsonbCodec.text((TextVector) vector, row);
    out.append(text.bytes(), text.start(), text.end());
  }
}
