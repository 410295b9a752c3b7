package io.sluice.exec.function.array;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.function.kernel.Arguments;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Keeps the last array that all the rows of a chunk shared, as they do a constant or the result of
/// a subquery, so that it is decoded once and not for each chunk. Thread-safe.
final class SharedArray {
  private record Known(TextVector array, Elements elements) {
    boolean isFirstOf(TextVector arrays) {
      return array.entries() == arrays.entries() && array.entry(0) == arrays.entry(0)
          || Arrays.equals(
              array.bytes(),
              array.start(0),
              array.end(0),
              arrays.bytes(),
              arrays.start(0),
              arrays.end(0));
    }
  }

  private volatile @Nullable Known last;

  /// The elements of the first argument, which must not be loaded again; null if its rows differ.
  @Nullable Elements find(Arguments in) {
    TextVector arrays = in.text(0);
    if (!arrays.repeatsOneValue(in.count())) {
      return null;
    }
    Known known = last;
    if (known == null || !known.isFirstOf(arrays)) {
      TextVector kept = arrays.copy(0, 1, Allocator.HEAP);
      known = new Known(kept, new Elements(in.type(0), kept, Allocator.HEAP).load(0));
      last = known;
    }
    return known.elements();
  }
}
