package io.sluice.storage;

import io.sluice.data.vector.ShardMap;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;

/// What a scan reads of one version of a table.
public interface TableRows {
  TableDefinition definition();

  /// Replicas count once.
  long rowCount();

  /// Every row once, in the table's order.
  List<Morsel> morsels();

  /// The rows that one shard holds, in the table's order.
  List<Morsel> morsels(int shard);

  /// Where one shard's morsels stand in [#morsels()].
  List<Integer> places(int shard);

  /// The rows that a scan in one shard passes over, deleted ones among them.
  long scannedRows(int shard);

  /// What one node reads, in the table's order.
  default List<Morsel> morselsOn(int node, ShardMap map) {
    List<Integer> shards = shardsOn(node, map);
    return shards.size() == 1
        ? morsels(shards.getFirst())
        : placesOn(node, map).stream().map(morsels()::get).toList();
  }

  default List<Integer> placesOn(int node, ShardMap map) {
    List<Integer> shards = shardsOn(node, map);
    return shards.size() == 1
        ? places(shards.getFirst())
        : shards.stream().flatMap(shard -> places(shard).stream()).sorted().toList();
  }

  default long scannedRowsOn(int node, ShardMap map) {
    return shardsOn(node, map).stream().mapToLong(this::scannedRows).sum();
  }

  default List<Integer> shardsOn(int node, ShardMap map) {
    return definition().distribution() instanceof Distribution.Replication
        ? List.of(map.replicaOf(node))
        : map.shardsOf(node);
  }
}
