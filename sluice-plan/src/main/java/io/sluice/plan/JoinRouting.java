package io.sluice.plan;

import java.util.List;

/// One of a join's two streams, whose ways the data nodes settle together while the query runs.
public record JoinRouting(List<Column> keys) implements Routing {
  @Override
  public List<Column> reads() {
    return keys;
  }

  /// The type of the stream as planned.
  public String label() {
    return "REDISTRIBUTE";
  }
}
