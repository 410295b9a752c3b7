package io.sluice.exec.function.kernel;

import io.sluice.data.vector.TextVector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Remembers what a text argument compiles to, such as a pattern or a zone. A constant is compiled
/// once, and only if a row needs it. Thread-safe.
public final class Memo<T> {
  private static final int MAX_ENTRIES = 32;

  private final Function<String, T> compiler;
  private final Map<String, Entry<T>> recent = new ConcurrentHashMap<>();
  private volatile @Nullable Entry<T> last;

  public Memo(Function<String, T> compiler) {
    this.compiler = compiler;
  }

  public T get(TextVector text, int row) {
    Entry<T> entry = last;
    if (entry == null
        || !Arrays.equals(
            entry.utf8, 0, entry.utf8.length, text.bytes(), text.start(row), text.end(row))) {
      if (recent.size() >= MAX_ENTRIES) {
        recent.clear();
      }
      entry =
          recent.computeIfAbsent(text.getString(row), key -> new Entry<>(key, compiler.apply(key)));
      last = entry;
    }
    return entry.value;
  }

  private static final class Entry<T> {
    final byte[] utf8;
    final T value;

    Entry(String key, T value) {
      utf8 = key.getBytes(StandardCharsets.UTF_8);
      this.value = value;
    }
  }
}
