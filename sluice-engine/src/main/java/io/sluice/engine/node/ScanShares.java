package io.sluice.engine.node;

import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.query.NodeServices;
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
import java.util.stream.IntStream;

/// Says which morsels each node reads for the table scans of a plan.
///
/// A table's morsels are numbered in their order, and that number is a morsel's lane. So a gather
/// can put the rows of all nodes back in order.
final class ScanShares {
  private final Map<Integer, TableManifest> manifests = new HashMap<>();
  private final int nodeCount;

  ScanShares(Plan plan, Function<TableDefinition, TableManifest> manifestOf, int nodeCount) {
    this.nodeCount = nodeCount;
    List<Plan> nodes = Plans.preorder(plan);
    for (int operator = 0; operator < nodes.size(); operator++) {
      if (nodes.get(operator) instanceof Plan.Scan scan
          && scan.relation() instanceof TableDefinition table) {
        manifests.put(operator, manifestOf.apply(table));
      }
    }
  }

  Map<Integer, Message.ScanShare> of(int node) {
    Map<Integer, Message.ScanShare> shares = new HashMap<>();
    if (node != NodeServices.COORDINATOR) {
      manifests.forEach((operator, manifest) -> shares.put(operator, share(manifest, node)));
    }
    return shares;
  }

  private Message.ScanShare share(TableManifest manifest, int node) {
    if (manifest.definition().distribution() instanceof Distribution.Replication) {
      return new Message.ScanShare(manifest.morsels(node), null);
    }
    List<Morsel> all = manifest.morsels();
    if (nodeCount == 1) {
      return new Message.ScanShare(all, null);
    }
    List<Integer> lanes =
        IntStream.range(0, all.size())
            .filter(lane -> all.get(lane).node() == node)
            .boxed()
            .toList();
    return new Message.ScanShare(
        lanes.stream().map(all::get).toList(),
        new MorselFeed.Lanes(Math.max(all.size(), 1), lanes));
  }
}
