package io.sluice.engine.key;

import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.Roster;
import io.sluice.plan.IndexLookup;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.ChosenRows;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.TableManifest;
import io.sluice.storage.TableRows;
import io.sluice.storage.key.KeyBlock;
import io.sluice.storage.key.Leads;
import io.sluice.storage.key.StoredRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Finds the rows for a plan's index scans before it starts, so that each reads only those.
public final class IndexScans {
  /// A row that is fetched by itself costs about as much as scanning so many.
  private static final int SCANNED_ROWS_PER_FETCH = 256;

  private static final int MIN_FETCH_LIMIT = 2 * IndexLookup.MAX_KEYS;
  private static final int MAX_FETCH_LIMIT = 1 << 17;

  private IndexScans() {}

  /// What each table scan reads, by its index in [Plans#preorder]. One whose keys have very many
  /// rows reads the whole table.
  public static Map<Integer, TableRows> resolve(
      Cluster cluster,
      Roster roster,
      PlacedPlan placed,
      Function<TableDefinition, TableManifest> manifests) {
    Map<Integer, TableRows> scans = new HashMap<>();
    List<Plan> nodes = Plans.preorder(placed.plan());
    for (int operator = 0; operator < nodes.size(); operator++) {
      if (nodes.get(operator) instanceof Plan.Scan(TableDefinition table, _, _, _)) {
        TableManifest manifest = manifests.apply(table);
        IndexLookup lookup = placed.lookups().get(operator);
        scans.put(
            operator,
            lookup == null
                ? manifest
                : find(
                    cluster,
                    roster,
                    manifest,
                    lookup,
                    placed.scanNodes().getOrDefault(operator, placed.nodes())));
      }
    }
    return scans;
  }

  private static TableRows find(
      Cluster cluster,
      Roster roster,
      TableManifest manifest,
      IndexLookup lookup,
      List<Integer> nodes) {
    TableDefinition table = manifest.definition();
    Set<Integer> asked =
        nodes.stream()
            .limit(table.distribution() instanceof Distribution.Replication ? 1 : nodes.size())
            .flatMap(node -> manifest.shardsOn(node, roster.shards()).stream())
            .collect(Collectors.toSet());
    List<PlacedSegment> segments =
        manifest.placedSegments().stream()
            .filter(segment -> asked.contains(segment.info().shard()))
            .toList();
    KeyFinder finder = new KeyFinder(cluster, roster, table, lookup.index().ordinals());
    long[] tags =
        lookup.hashes().stream().mapToLong(KeyBlock::tagOfHash).sorted().distinct().toArray();

    int limit =
        Math.clamp(manifest.rowCount() / SCANNED_ROWS_PER_FETCH, MIN_FETCH_LIMIT, MAX_FETCH_LIMIT);
    KeyFinder.Found found =
        finder.search(
            segments, tags, 0, Leads.of(finder.types().getFirst(), lookup.firstHashes()), limit);
    if (found.isCut()) {
      return manifest;
    }
    List<StoredRow> rows = new ArrayList<>();
    found.forEachLive(
        (segment, entry) -> rows.add(new StoredRow(segment.id(), KeyBlock.rowOf(entry))));
    return new ChosenRows(manifest, rows);
  }
}
