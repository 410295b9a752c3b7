package io.sluice.exec.aggregate;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/// Where a row of the direct arguments would rank among a group's rows.
enum HypotheticalRank implements Collector.Factory {
  RANK,
  DENSE_RANK,
  PERCENT_RANK,
  CUME_DIST;

  SqlType resultType() {
    return this == RANK || this == DENSE_RANK ? SqlType.BIGINT : SqlType.DOUBLE;
  }

  @Override
  public Collector create(AggregateCall call, TaskContext task) {
    Peers peers = Peers.of(call.order());
    return new Collector() {
      @Override
      public void collect(Chunk arguments, int[] rows, int from, int to, VectorBuilder results) {
        append(countAhead(peers, arguments, rows, from, to), to - from, results);
      }

      @Override
      public void collect(SpilledArguments arguments, VectorBuilder results) {
        LongAdder ahead = new LongAdder();
        LongAdder count = new LongAdder();
        Consumer<Chunk> counter =
            chunk -> {
              ahead.add(countAhead(peers, chunk, Rows.all(), 0, chunk.rowCount()));
              count.add(chunk.rowCount());
            };
        if (HypotheticalRank.this == DENSE_RANK) {
          arguments.forEachDistinct(counter);
        } else {
          arguments.forEach(counter);
        }
        append(ahead.sum(), count.sum(), results);
      }
    };
  }

  private long countAhead(Peers peers, Chunk arguments, int[] rows, int from, int to) {
    int ordered = peers.keys().size();
    long ahead = 0;
    for (int i = from; i < to; i++) {
      int order = peers.compare(arguments, ordered, rows[i], 0, rows[from]);
      if (order > 0 || order == 0 && this != CUME_DIST) {
        break;
      }
      boolean repeats =
          this == DENSE_RANK
              && i > from
              && peers.compare(arguments, ordered, rows[i - 1], ordered, rows[i]) == 0;
      ahead += repeats ? 0 : 1;
    }
    return ahead;
  }

  private void append(long ahead, long rowCount, VectorBuilder results) {
    switch (this) {
      case RANK, DENSE_RANK -> results.appendValue(ahead + 1);
      case PERCENT_RANK -> results.appendValue((double) ahead / (double) Math.max(rowCount, 1));
      case CUME_DIST -> results.appendValue((ahead + 1.0) / (double) (rowCount + 1));
    }
  }
}
