package io.sluice.plan;

import java.util.List;

/// Which of a stream's receivers get a row.
public sealed interface Routing
    permits Routing.Gather,
        Routing.Redistribute,
        Routing.Broadcast,
        Routing.RoundRobin,
        Routing.Range,
        Routing.NullAware,
        Routing.NullsStay,
        JoinRouting {
  /// The columns that it looks at.
  default List<Column> reads() {
    return List.of();
  }

  /// To the coordinator. With keys, each sender's rows are sorted by them, and are merged.
  record Gather(List<SortKey> mergeKeys) implements Routing {
    @Override
    public List<Column> reads() {
      return mergeKeys.stream().map(SortKey::column).toList();
    }
  }

  /// To the node that owns the key's hash.
  record Redistribute(List<Column> keys) implements Routing {
    @Override
    public List<Column> reads() {
      return keys;
    }
  }

  /// To every receiver.
  record Broadcast() implements Routing {}

  /// Whole batches, to each node in turn.
  record RoundRobin() implements Routing {}

  /// To the node that owns the key's range. The ranges ascend with the nodes. Rows with equal keys
  /// may be split among neighbours.
  record Range(List<SortKey> keys) implements Routing {
    @Override
    public List<Column> reads() {
      return keys.stream().map(SortKey::column).toList();
    }
  }

  /// By hash, for the left side of `NOT IN`. Any node can judge a row whose key is NULL, so it
  /// stays.
  record NullsStay(Column key) implements Routing {
    @Override
    public List<Column> reads() {
      return List.of(key);
    }
  }

  /// By hash, for the right side of `NOT IN`. Every node also gets a row if there is any, and a
  /// NULL key if there is one.
  record NullAware(Column key) implements Routing {
    @Override
    public List<Column> reads() {
      return List.of(key);
    }
  }
}
