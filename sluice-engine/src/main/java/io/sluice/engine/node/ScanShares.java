package io.sluice.engine.node;

import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.query.NodeServices;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.Morsel;
import io.sluice.storage.TableManifest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// Says which morsels each node reads for the table scans of a plan.
///
/// A table's morsels are numbered in their order, and that number is a morsel's lane. So a gather
/// can put the rows of all nodes back in order.
final class ScanShares {
  private final Map<Integer, TableManifest> manifests = new HashMap<>();
  private final Map<Integer, Long> tableRows = new HashMap<>();
  private final PlacedPlan placed;

  ScanShares(PlacedPlan placed, Function<TableDefinition, TableManifest> manifestOf) {
    this.placed = placed;
    List<Plan> nodes = Plans.preorder(placed.plan());
    for (int operator = 0; operator < nodes.size(); operator++) {
      if (nodes.get(operator) instanceof Plan.Scan(TableDefinition table, _, _, _)) {
        TableManifest manifest = manifestOf.apply(table);
        manifests.put(operator, manifest);
        tableRows.put(operator, manifest.rowCount());
      }
    }
  }

  Map<Integer, Long> tableRows() {
    return tableRows;
  }

  Map<Integer, Message.ScanShare> of(int node) {
    Map<Integer, Message.ScanShare> shares = new HashMap<>();
    if (node != NodeServices.COORDINATOR) {
      manifests.forEach(
          (operator, manifest) -> shares.put(operator, share(operator, manifest, node)));
    }
    return shares;
  }

  private Message.ScanShare share(int operator, TableManifest manifest, int node) {
    boolean isPruned = !placed.scanNodes().getOrDefault(operator, List.of(node)).contains(node);
    if (placed.kind() == PlacedPlan.Kind.LOCAL
        || placed.isOnOneNode()
        || manifest.definition().distribution() instanceof Distribution.Replication) {
      return new Message.ScanShare(isPruned ? List.of() : manifest.morsels(node), null);
    }
    List<Morsel> all = manifest.morsels();
    List<Integer> lanes = isPruned ? List.of() : manifest.places(node);
    return new Message.ScanShare(
        lanes.stream().map(all::get).toList(),
        new MorselFeed.Lanes(Math.max(all.size(), 1), lanes));
  }
}
