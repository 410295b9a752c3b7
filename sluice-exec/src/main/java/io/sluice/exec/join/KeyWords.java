package io.sluice.exec.join;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.KeyPacking;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns each key into one word: an integer stands for itself, several are packed when their ranges
/// allow, and anything else is hashed.
final class KeyWords {
  private static final int JOB_ROWS = 1 << 16;

  private final List<SqlType> types;

  /// For each column, whether a NULL in it can find a partner.
  private final boolean[] matchesNull;

  private final boolean isOneInteger;
  private final @Nullable KeyPacking packing;

  KeyWords(List<Plan.JoinKey> keys, Chunk buildKeys) {
    types = keys.stream().map(KeyWords::hashedType).toList();
    matchesNull = new boolean[keys.size()];
    for (int column = 0; column < matchesNull.length; column++) {
      matchesNull[column] =
          keys.get(column).nullsEqual() && buildKeys.column(column).nulls() != null;
    }
    boolean areIntegers = types.stream().allMatch(SqlType::comparesAsLong);
    isOneInteger = areIntegers && keys.size() == 1 && !matchesNull[0];
    packing = areIntegers && !isOneInteger ? packing(buildKeys, matchesNull) : null;
  }

  /// The type by which both sides of a key hash alike.
  static SqlType hashedType(Plan.JoinKey key) {
    return (key.left().type().hasSuffix() ? key.left() : key.right()).type();
  }

  List<SqlType> types() {
    return types;
  }

  /// Whether equal words mean equal keys.
  boolean isExact() {
    return isOneInteger || packing != null;
  }

  /// The words of a chunk's keys; NULL for a key that cannot match.
  LongVector of(Chunk keys, Allocator allocator) {
    if (types.isEmpty()) {
      return Rows.zeros();
    }
    if (isOneInteger) {
      return (LongVector) keys.column(0);
    }
    return new LongVector(words(keys, allocator), unmatchable(keys, allocator));
  }

  /// Flags the pairs of rows whose keys differ.
  boolean[] differences(
      Chunk left, int[] leftRows, Chunk right, int[] rightRows, int count, Allocator allocator) {
    boolean[] differs = Rows.newFlags(count, allocator);
    for (int key = 0; key < types.size(); key++) {
      KeyEquality.markDifferent(
          types.get(key), left.column(key), leftRows, right.column(key), rightRows, count, differs);
    }
    return differs;
  }

  /// The words of a whole build side.
  LongVector ofBuild(Chunk keys, TaskContext task, Lease lease) {
    if (isOneInteger) {
      return (LongVector) keys.column(0);
    }
    int rowCount = keys.rowCount();
    long[] words = lease.longs(rowCount);
    Jobs.run(
        task,
        Math.ceilDiv(rowCount, JOB_ROWS),
        true,
        (job, worker) -> {
          worker.checkpoint();
          Scratch scratch = worker.scratch();
          int end = Math.min(rowCount, (job + 1) * JOB_ROWS);
          for (int from = job * JOB_ROWS; from < end; from += Chunk.MAX_ROWS) {
            int mark = scratch.mark();
            int count = Math.min(Chunk.MAX_ROWS, end - from);
            long[] slice = of(keys.copy(from, count, scratch), scratch).values();
            System.arraycopy(slice, 0, words, from, count);
            scratch.release(mark);
          }
        });
    return new LongVector(words, unmatchable(keys, lease));
  }

  private long[] words(Chunk keys, Allocator allocator) {
    return packing == null
        ? KeyHashes.of(types, keys, allocator)
        : packing.packOrReject(keys, allocator);
  }

  private boolean @Nullable [] unmatchable(Chunk keys, Allocator allocator) {
    boolean[] nulls = null;
    for (int column = 0; column < matchesNull.length; column++) {
      if (!matchesNull[column]) {
        nulls = Nulls.union(nulls, keys.column(column).nulls(), keys.rowCount(), allocator);
      }
    }
    return nulls;
  }

  private static @Nullable KeyPacking packing(Chunk buildKeys, boolean[] matchesNull) {
    List<KeyRange> ranges = new ArrayList<>();
    for (int column = 0; column < matchesNull.length; column++) {
      KeyRange range =
          KeyRange.measure((LongVector) buildKeys.column(column), buildKeys.rowCount());
      ranges.add(new KeyRange(range.min(), range.max(), matchesNull[column]));
    }
    KeyPacking packing = new KeyPacking(ranges);
    return packing.size() < Long.MAX_VALUE ? packing : null;
  }
}
