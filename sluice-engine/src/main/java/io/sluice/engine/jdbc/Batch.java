package io.sluice.engine.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Arrays;

/// The update counts of a batch, as its entries run in turn.
final class Batch {
  interface Entries {
    void run(Batch batch) throws SQLException;
  }

  private final long[] counts;
  private int done;

  private Batch(int size) {
    counts = new long[size];
  }

  /// Stops at the first failure, whose exception has the counts of the entries before it.
  static long[] run(int size, Entries entries) throws BatchUpdateException {
    Batch batch = new Batch(size);
    try {
      entries.run(batch);
      return batch.counts;
    } catch (SQLException failure) {
      BatchUpdateException failed =
          new BatchUpdateException(
              failure.getMessage(),
              failure.getSQLState(),
              0,
              Arrays.copyOf(batch.counts, batch.done),
              failure);
      failed.setNextException(failure);
      throw failed;
    }
  }

  void count(long rows) {
    counts[done++] = rows;
  }

  /// For entries that have each written one row.
  void countEach(int entries) {
    Arrays.fill(counts, done, done + entries, 1);
    done += entries;
  }
}
