package io.sluice.exec.function.text;

import io.sluice.data.text.Utf8;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Memo;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// `translate`: what each character becomes.
final class Translation {
  private static final int ASCII = 128;

  private final @Nullable String[] ascii = new String[ASCII];
  private final Map<Integer, String> others = new HashMap<>();

  private Translation(String from, String to) {
    int[] sources = from.codePoints().toArray();
    int[] targets = to.codePoints().toArray();
    // Backwards, because a character's first mention counts.
    for (int i = sources.length - 1; i >= 0; i--) {
      String target = i < targets.length ? Character.toString(targets[i]) : "";
      if (sources[i] < ASCII) {
        ascii[sources[i]] = target;
      } else {
        others.put(sources[i], target);
      }
    }
  }

  static Kernel kernel() {
    Memo<Memo<Translation>> tables =
        new Memo<>(from -> new Memo<>(to -> new Translation(from, to)));
    return Kernel.toText(
        (in, row, out) ->
            tables.get(in.text(1), row).get(in.text(2), row).write(in.text(0), row, out));
  }

  private void write(TextVector text, int row, ByteBuilder out) {
    byte[] bytes = text.bytes();
    int end = text.end(row);
    int copied = text.start(row);
    for (int start = copied; start < end; ) {
      int next = Utf8.skip(bytes, start, end, 1);
      String target =
          bytes[start] >= 0
              ? ascii[bytes[start]]
              : others.get(
                  new String(bytes, start, next - start, StandardCharsets.UTF_8).codePointAt(0));
      if (target != null) {
        out.append(bytes, copied, start);
        out.append(target);
        copied = next;
      }
      start = next;
    }
    out.append(bytes, copied, end);
  }
}
