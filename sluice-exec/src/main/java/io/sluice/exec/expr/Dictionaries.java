package io.sluice.exec.expr;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/// Makes small tables of results, to be gathered from.
final class Dictionaries {
  private Dictionaries() {}

  /// Copies rows to the heap for good. Text becomes a dictionary, so that whatever works on the
  /// results can work by entry too.
  static Vector freeze(Vector vector, int count) {
    boolean hasNull = false;
    for (int row = 0; row < count; row++) {
      hasNull |= vector.isNull(row);
    }
    Vector source = hasNull ? vector : vector.withNulls(null);
    return source instanceof TextVector text
        ? toDictionary(text, count)
        : source.copy(0, count, Allocator.HEAP);
  }

  private static TextVector toDictionary(TextVector text, int count) {
    Map<ByteBuffer, Integer> known = new HashMap<>();
    TextVectorBuilder distinct = new TextVectorBuilder(SqlType.TEXT, Allocator.HEAP, count);
    int[] codes = new int[count];
    for (int row = 0; row < count; row++) {
      int start = text.start(row);
      int end = text.end(row);
      ByteBuffer key = ByteBuffer.wrap(text.bytes(), start, end - start);
      codes[row] = known.computeIfAbsent(key, _ -> distinct.size());
      if (codes[row] == distinct.size()) {
        distinct.appendBytes(text.bytes(), start, end);
      }
    }
    TextEntries entries = ((TextVector) distinct.build()).entries();
    return new TextVector(
        new TextEntries(entries.bytes(), entries.offsets(), entries.count(), true),
        codes,
        Nulls.copy(text.nulls(), 0, count, Allocator.HEAP));
  }
}
