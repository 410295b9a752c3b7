package io.sluice.exec.join;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledPartitions;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Says which part a row of either side of a spilled join belongs to.
///
/// Rows with a NULL that no key equals have a part of their own, after the hashed ones. In a
/// null-aware join those are the rows whose last key is NULL, which concern every part.
final class KeyDealer {
  private final List<SqlType> types;
  private final int[] positions;
  private final int[] strictPositions;

  /// @param positions the keys' places in the rows
  KeyDealer(JoinShape shape, int[] positions) {
    List<Plan.JoinKey> keys = shape.join.keys();
    this.positions = positions;
    types = keys.stream().map(KeyWords::hashedType).toList();
    strictPositions =
        IntStream.range(0, keys.size())
            .filter(
                key -> shape.isNullAware() ? key == keys.size() - 1 : !keys.get(key).nullsEqual())
            .map(key -> positions[key])
            .toArray();
  }

  /// Parts up to `hashedCount`, which is that of NULLs. Only the first level meets any.
  int[] partsOf(Chunk rows, int level, int hashedCount, Scratch scratch) {
    int count = rows.rowCount();
    int[] parts = scratch.ints(count);
    if (types.isEmpty()) {
      Arrays.fill(parts, 0, count, 0);
      return parts;
    }
    int mark = scratch.mark();
    long[] hashes = KeyHashes.of(types, rows.select(positions), scratch);
    for (int row = 0; row < count; row++) {
      parts[row] = SpilledPartitions.partOf(hashes[row], level, hashedCount);
    }
    for (int position : strictPositions) {
      boolean[] nulls = rows.column(position).nulls();
      for (int row = 0; nulls != null && row < count; row++) {
        parts[row] = nulls[row] ? hashedCount : parts[row];
      }
    }
    scratch.release(mark);
    return parts;
  }

  /// Deals a part's rows out again, and closes it.
  List<SpilledRows> split(SpilledRows rows, int level, SpilledPartitions target, TaskContext task) {
    SpilledPartitions.Writer writer = target.newWriter(task.query());
    int count = target.parts().size();
    rows.forEach(
        0,
        rows.chunkCount(),
        task,
        chunk -> writer.addTo(partsOf(chunk, level, count, task.scratch()), chunk, task.scratch()));
    writer.flush();
    rows.close();
    return target.parts();
  }
}
