package io.sluice.engine.node;

import io.sluice.data.vector.ShardMap;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.query.NodeServices;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.catalog.Distribution;
import io.sluice.storage.Morsel;
import io.sluice.storage.TableRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Says which morsels each node reads for the table scans of a plan.
///
/// A table's morsels are numbered in their order, and that number is a morsel's lane. So a gather
/// can put the rows of all nodes back in order.
final class ScanShares {
  private final Map<Integer, TableRows> scans;
  private final Map<Integer, Long> tableRows = new HashMap<>();
  private final PlacedPlan placed;
  private final ShardMap shards;

  ScanShares(PlacedPlan placed, ShardMap shards, Map<Integer, TableRows> scans) {
    this.shards = shards;
    this.placed = placed;
    this.scans = scans;
    scans.forEach((operator, rows) -> tableRows.put(operator, rows.rowCount()));
  }

  Map<Integer, Long> tableRows() {
    return tableRows;
  }

  Map<Integer, Message.ScanShare> of(int node) {
    Map<Integer, Message.ScanShare> shares = new HashMap<>();
    if (node != NodeServices.COORDINATOR) {
      scans.forEach((operator, rows) -> shares.put(operator, share(operator, rows, node)));
    }
    return shares;
  }

  private Message.ScanShare share(int operator, TableRows rows, int node) {
    boolean isPruned = !placed.scanNodes().getOrDefault(operator, List.of(node)).contains(node);
    if (placed.kind() == PlacedPlan.Kind.LOCAL
        || placed.isOnOneNode()
        || rows.definition().distribution() instanceof Distribution.Replication) {
      return new Message.ScanShare(isPruned ? List.of() : rows.morselsOn(node, shards), null);
    }
    List<Morsel> all = rows.morsels();
    List<Integer> lanes = isPruned ? List.of() : rows.placesOn(node, shards);
    return new Message.ScanShare(
        lanes.stream().map(all::get).toList(),
        new MorselFeed.Lanes(Math.max(all.size(), 1), lanes));
  }
}
