package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyHashes;
import java.util.Arrays;
import java.util.List;

/// Makes the few distinct strings of a dictionary page a dictionary that operators may keep.
final class SharedEntries {
  private SharedEntries() {}

  /// The text itself if it does not qualify.
  static TextVector of(TextVector text, int count, Scratch scratch) {
    if (count > TextEntries.MAX_DICTIONARY_ENTRIES
        || text.byteCount(0, count) > TextEntries.MAX_DICTIONARY_BYTES
        || !areDistinct(text, count, scratch)) {
      return text;
    }
    TextEntries copy = text.flatten(0, count, Allocator.HEAP).entries();
    return new TextVector(new TextEntries(copy.bytes(), copy.offsets(), count, true), null, null);
  }

  /// False, too, if two hashes are equal.
  private static boolean areDistinct(TextVector text, int count, Scratch scratch) {
    int mark = scratch.mark();
    long[] hashes =
        KeyHashes.of(List.of(SqlType.BYTEA), new Chunk(new Vector[] {text}, count), scratch);
    int mask = 4 * Integer.highestOneBit(count | 1) - 1;
    long[] slots = scratch.longs(mask + 1);
    Arrays.fill(slots, 0, mask + 1, 0);
    boolean areDistinct = true;
    for (int i = 0; i < count && areDistinct; i++) {
      long hash = hashes[i] | 1;
      int slot = (int) (hash >>> Integer.SIZE) & mask;
      while (slots[slot] != 0 && slots[slot] != hash) {
        slot = slot + 1 & mask;
      }
      areDistinct = slots[slot] == 0;
      slots[slot] = hash;
    }
    scratch.release(mark);
    return areDistinct;
  }
}
