package io.sluice.exec.function.regex;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.VectorBuilder;

/// Builds one `text[]` after another.
final class TextArrays {
  static final SqlType TYPE = SqlType.arrayOf(SqlType.TEXT);

  private final ArrayCodec codec = ArrayCodec.of(TYPE);
  private final TextVectorBuilder elements;

  TextArrays(Allocator allocator) {
    elements = new TextVectorBuilder(SqlType.TEXT, allocator, 16);
  }

  TextVectorBuilder elements() {
    return elements;
  }

  /// Appends the elements so far as one array.
  void finish(VectorBuilder out) {
    TextVectorBuilder arrays = (TextVectorBuilder) out;
    codec.write(elements.build(), 0, elements.size(), arrays.bytes());
    arrays.endValue();
    elements.clear();
  }
}
