package io.sluice.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.KeyHashes;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupKeysTest {
  private static final List<SqlType> TYPES = List.of(SqlType.BIGINT, SqlType.BIGINT);

  @Test
  void keysWithTheSameHashOrTheNextAreKeptApart() {
    // The first two make both columns too wide to pack.
    long[] firsts = {Long.MIN_VALUE, Long.MAX_VALUE, 1, 2, 0};
    long[] seconds = {Long.MAX_VALUE, Long.MIN_VALUE, 5, 5 + mixed(1) - mixed(2), 0};
    // The fourth moves to the word after the third's, which is the fifth's own.
    long taken = Hashes.ofLong(mixed(1) + 5);
    seconds[4] = seconds[3];
    firsts[4] = Hashes.longOf(Hashes.longOf(taken + 1) - seconds[4]) - Hashes.longOf(mixed(0));
    Chunk all =
        new Chunk(new Vector[] {new LongVector(firsts, null), new LongVector(seconds, null)}, 5);
    assertThat(KeyHashes.of(TYPES, all, Allocator.HEAP)).endsWith(taken, taken, taken + 1);

    try (TestTask task = new TestTask()) {
      GroupKeys keys = new GroupKeys(TYPES, task.newLease());
      assertThat(keys.assign(all.slice(0, 2, Allocator.HEAP), task.scratch())).startsWith(0, 1);
      for (int row = 2; row < 5; row++) {
        assertThat(keys.assign(all.copy(row, 1, Allocator.HEAP), task.scratch())).startsWith(row);
      }
      assertThat(keys.assign(all, task.scratch())).startsWith(0, 1, 2, 3, 4);
    }
  }

  private static long mixed(long word) {
    long[] hash = {word};
    KeyHashes.mix(hash, 0, 1, hash);
    return hash[0];
  }
}
