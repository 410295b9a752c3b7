package io.sluice.exec.expr;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.TextInterner;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;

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
    TextInterner values = new TextInterner(count, Integer.MAX_VALUE, Allocator.HEAP);
    int[] codes = new int[count];
    Arrays.setAll(codes, row -> values.intern(text, row));
    return new TextVector(
        values.toDictionary(values.count()),
        codes,
        Nulls.copy(text.nulls(), 0, count, Allocator.HEAP));
  }
}
