package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Where each CTE is kept, and where its scans find it.
final class CtePaths {
  /// Each reader of a CTE may need streams between all nodes, and the sets of a cube are thousands.
  private static final int MAX_DISTRIBUTED_READERS = 64;

  private final Map<Integer, Integer> readers = new HashMap<>();

  private final Map<Integer, Placement> ctes = new HashMap<>();
  private final Cluster cluster;
  private final Distributor distributor;

  CtePaths(Cluster cluster, Distributor distributor, Plan root) {
    this.cluster = cluster;
    this.distributor = distributor;
    for (Plan node : Plans.preorder(root)) {
      if (node instanceof Plan.CteScan scan) {
        readers.merge(scan.cteId(), 1, Integer::sum);
      }
    }
  }

  Candidate scan(Plan.CteScan scan) {
    Placement defined = requireNonNull(ctes.get(scan.cteId()));
    return cluster.leaf(
        scan,
        defined instanceof Spread spread ? spread.renamed(scan.sources(), scan.output()) : defined);
  }

  /// The definition is placed first and for good, so that every scan of it sees one placement.
  List<Candidate> with(Plan.With with) {
    Candidate definition =
        cluster.orders().mustKeep(with.definition())
                || readers.getOrDefault(with.cteId(), 0) > MAX_DISTRIBUTED_READERS
            ? distributor.onCoordinator(with.definition())
            : Candidate.cheapest(distributor.candidates(with.definition()));
    Placement placement =
        definition.placement() == Whole.ANYWHERE ? Whole.COORDINATOR : definition.placement();
    Site site = placement == Whole.REPLICATED ? Site.ALL_NODES : placement.senders();
    ctes.put(with.cteId(), placement);
    return distributor.each(
        with.body(),
        body ->
            body.under(
                new Plan.With(
                    with.cteId(),
                    with.name(),
                    with.materialization(),
                    site,
                    definition.plan(),
                    body.plan()),
                body.bytes(),
                definition.cost()));
  }
}
