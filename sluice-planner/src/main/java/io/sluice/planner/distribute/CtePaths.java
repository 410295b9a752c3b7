package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Where each CTE is kept, and where its scans find it.
final class CtePaths {
  /// Each reader of a CTE may need streams between all nodes, and the sets of a cube are thousands.
  private static final int MAX_DISTRIBUTED_READERS = 64;

  /// On data nodes a CTE passes its lanes on to each reader, so nested unions multiply them.
  private static final int MAX_COPIES_OF_LANES = 64;

  /// How often the innermost body of nested CTEs may be planned.
  private static final int MAX_TRIALS = 8;

  private final Map<Integer, Placement> placements = new HashMap<>();
  private final Map<Integer, Long> copiesOfLanes = new HashMap<>();
  private final Cluster cluster;
  private final Distributor distributor;
  private final CteReaders readers;
  private int trials = 1;

  CtePaths(Cluster cluster, Distributor distributor, Plan root) {
    this.cluster = cluster;
    this.distributor = distributor;
    readers = new CteReaders(root);
  }

  Candidate scan(Plan.CteScan scan) {
    Placement defined = requireNonNull(placements.get(scan.cteId()));
    return cluster.leaf(
        scan,
        defined instanceof Spread spread ? spread.renamed(scan.sources(), scan.output()) : defined);
  }

  /// Every scan of a CTE must see one placement, so the body is planned once for each.
  List<Candidate> with(Plan.With with) {
    int outerTrials = trials;
    List<Candidate> definitions =
        definitions(with).stream().limit(MAX_TRIALS / outerTrials).toList();
    trials *= definitions.size();
    List<Candidate> candidates = new ArrayList<>();
    definitions.forEach(definition -> candidates.addAll(with(with, definition)));
    trials = outerTrials;
    return candidates;
  }

  private List<Candidate> with(Plan.With with, Candidate definition) {
    Placement placement = definition.placement();
    Site site = placement == Whole.REPLICATED ? Site.ALL_NODES : placement.senders();
    placements.put(with.cteId(), placement);
    copiesOfLanes.put(with.cteId(), site == Site.ALL_NODES ? copiesOfLanes(with.definition()) : 1);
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

  /// The placements worth trying, the likeliest first.
  private List<Candidate> definitions(Plan.With with) {
    Plan definition = with.definition();
    List<Candidate> found = distributor.candidates(definition);
    if (readers.count(with) > MAX_DISTRIBUTED_READERS
        || copiesOfLanes(definition) > MAX_COPIES_OF_LANES) {
      return List.of(Candidate.cheapest(found.stream().map(cluster::toCoordinator).toList()));
    }
    Candidate cheapest = Candidate.cheapest(found);
    List<Candidate> options = new ArrayList<>(List.of(cheapest));
    if (cluster.tuning().streams() && !Plans.writes(definition)) {
      options.addAll(forReaders(with, cheapest));
      options.addAll(found);
    }
    Set<Placement> seen = new HashSet<>();
    return options.stream()
        .map(option -> option.placement() == Whole.ANYWHERE ? option.once() : option)
        .filter(option -> seen.add(option.placement()))
        .toList();
  }

  /// Moves rows once that each reader would otherwise move for itself.
  private List<Candidate> forReaders(Plan.With with, Candidate rows) {
    Plan definition = with.definition();
    List<Candidate> options = new ArrayList<>();
    if (cluster.estimator().rows(definition) >= cluster.tuning().streamMinRows()) {
      Shares.evenlyDivided(cluster, rows).ifPresent(options::add);
    }
    if (rows.placement() == Whole.ANYWHERE) {
      options.add(rows.at(Whole.REPLICATED));
    } else if (!cluster.orders().mustKeep(definition) && !rows.placement().isOnEveryNode()) {
      readers
          .commonKey(with)
          .ifPresent(key -> options.add(cluster.redistribute(rows, List.of(key), definition)));
      if (readers.count(with) > 1
          && cluster.tuning().broadcast()
          && cluster.estimator().rows(definition) < cluster.tuning().streamMinRows()) {
        options.add(cluster.toEveryNode(rows));
      }
    }
    return options;
  }

  /// How often the lanes of one table can recur in the node's rows.
  private long copiesOfLanes(Plan node) {
    long copies = 0;
    if (cluster.orders().mustKeep(node)) {
      for (Plan below : Plans.preorder(node)) {
        if (below instanceof Plan.CteScan scan) {
          copies += copiesOfLanes.getOrDefault(scan.cteId(), 1L);
        }
      }
    }
    return Math.max(copies, 1);
  }
}
