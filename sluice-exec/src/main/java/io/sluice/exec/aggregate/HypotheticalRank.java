package io.sluice.exec.aggregate;

import io.sluice.data.type.SqlType;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;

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
    int ordered = call.order().size();
    return (arguments, rows, from, to, results) -> {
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
      switch (this) {
        case RANK, DENSE_RANK -> results.appendValue(ahead + 1);
        case PERCENT_RANK -> results.appendValue((double) ahead / Math.max(to - from, 1));
        case CUME_DIST -> results.appendValue((ahead + 1.0) / (to - from + 1));
      }
    };
  }
}
