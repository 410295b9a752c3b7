package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// Strings or byte strings. Row `i` is entry `codes[i]`, or entry `i` when there are no codes. A
/// NULL row too has a valid entry, so loops need not skip it.
public record TextVector(TextEntries entries, int @Nullable [] codes, boolean @Nullable [] nulls)
    implements Vector {
  private static final int SHORT_BYTES = 32;

  public byte[] bytes() {
    return entries.bytes();
  }

  public int entry(int row) {
    return codes == null ? row : codes[row];
  }

  public int start(int row) {
    return entries.offsets()[entry(row)];
  }

  public int end(int row) {
    return entries.offsets()[entry(row) + 1];
  }

  public String getString(int row) {
    return new String(bytes(), start(row), end(row) - start(row), StandardCharsets.UTF_8);
  }

  /// Whether the first rows are all the same entry, and none is NULL.
  public boolean repeatsOneValue(int count) {
    for (int row = 0; row < count; row++) {
      if (entry(row) != entry(0) || isNull(row)) {
        return false;
      }
    }
    return true;
  }

  /// The bytes of `count` rows from `from` on.
  public long byteCount(int from, int count) {
    if (codes == null) {
      return entries.offsets()[from + count] - entries.offsets()[from];
    }
    long total = 0;
    for (int row = from; row < from + count; row++) {
      total += end(row) - start(row);
    }
    return total;
  }

  @Override
  public TextVector withNulls(boolean @Nullable [] nulls) {
    return new TextVector(entries, codes, nulls);
  }

  @Override
  public TextVector gather(int[] positions, int count, Allocator allocator) {
    int[] gathered = allocator.ints(count);
    if (codes == null) {
      System.arraycopy(positions, 0, gathered, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        gathered[i] = codes[positions[i]];
      }
    }
    return new TextVector(entries, gathered, Nulls.gather(nulls, positions, count, allocator));
  }

  @Override
  public TextVector copy(int from, int count, Allocator allocator) {
    if (codes == null || !entries.isDictionary()) {
      return flatten(from, count, allocator);
    }
    int[] copied = allocator.ints(count);
    System.arraycopy(codes, from, copied, 0, count);
    return new TextVector(entries, copied, Nulls.copy(nulls, from, count, allocator));
  }

  /// The first rows without codes and with bytes that start at zero, copied only if need be.
  public TextVector flat(int count, Allocator allocator) {
    return codes == null && entries.offsets()[0] == 0 ? this : flatten(0, count, allocator);
  }

  /// Copies rows into a vector without codes, whose bytes start at zero.
  public TextVector flatten(int from, int count, Allocator allocator) {
    byte[] bytes = allocator.bytes(ByteBuilder.checkedLength(byteCount(from, count)));
    int[] offsets = allocator.ints(count + 1);
    offsets[0] = 0;
    copyBytes(from, count, bytes, offsets, 0);
    return new TextVector(
        new TextEntries(bytes, offsets, count, false),
        null,
        Nulls.copy(nulls, from, count, allocator));
  }

  /// Writes rows as the entries from `firstEntry` on, whose start is in `offsets` already.
  public void copyBytes(int from, int count, byte[] bytes, int[] offsets, int firstEntry) {
    int[] source = entries.offsets();
    int end = offsets[firstEntry];
    if (codes == null) {
      System.arraycopy(bytes(), source[from], bytes, end, source[from + count] - source[from]);
      int shift = end - source[from];
      for (int i = 1; i <= count; i++) {
        offsets[firstEntry + i] = source[from + i] + shift;
      }
      return;
    }
    byte[] all = bytes();
    if (all.length > Prefetch.MAX_CACHED_BYTES && count <= Chunk.MAX_ROWS) {
      Prefetch.rows(new TextVector(entries, null, null), codes, from, count);
    }
    boolean areLonger =
        source[entries.count()] - source[0] > (long) entries.count() * SHORT_BYTES * 2 / 3;
    int fixed = areLonger ? 2 * SHORT_BYTES : SHORT_BYTES;
    for (int i = 0; i < count; i++) {
      int entry = codes[from + i];
      int start = source[entry];
      int length = source[entry + 1] - start;
      // A copy of fixed size has no branches to mispredict. What it writes too much is overwritten.
      boolean fits = length <= fixed && start + fixed <= all.length && end + fixed <= bytes.length;
      if (fits && !areLonger) {
        for (int word = 0; word < SHORT_BYTES; word += Long.BYTES) {
          Bytes.LONGS.set(bytes, end + word, (long) Bytes.LONGS.get(all, start + word));
        }
      } else {
        System.arraycopy(all, start, bytes, end, fits ? fixed : length);
      }
      end += length;
      offsets[firstEntry + i + 1] = end;
    }
  }
}
