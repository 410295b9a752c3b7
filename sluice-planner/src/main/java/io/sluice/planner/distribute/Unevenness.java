package io.sluice.planner.distribute;

import io.sluice.data.vector.Chunk;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.planner.estimate.Estimator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Estimates whether rows that are stored where they are would leave a round-robin table uneven.
final class Unevenness {
  /// How many times its fair share one node may have.
  private static final double TOLERANCE = 1.25;

  /// Rows are dealt in chunks, so an excess of a few cannot be helped.
  private static final double LEAST_EXCESS_ROWS = 2 * Chunk.MAX_ROWS;

  private final Cluster cluster;
  private final Estimator estimator;
  private final Statistics statistics;
  private final Map<Integer, Double> ctes = new HashMap<>();

  Unevenness(Cluster cluster) {
    this.cluster = cluster;
    estimator = cluster.estimator();
    statistics = cluster.planning().statistics();
  }

  /// A small uneven write counts once such writes have added up. An update never does, since its
  /// new rows take the place of the old.
  boolean spoils(Plan.Insert insert, Candidate rows) {
    TableDefinition table = insert.table();
    if (Plans.countedWrite(insert) instanceof Plan.Delete) {
      return false;
    }
    double share = Math.max(rows.busiestShare(), busiestShare(rows.plan()));
    return isUneven(share)
        && (isWorthMoving(share, estimator.rows(insert.input())) || hasGrownUneven(table));
  }

  private boolean hasGrownUneven(TableDefinition table) {
    double share = statistics.busiestShare(table);
    return isUneven(share) && isWorthMoving(share, (double) statistics.rowCount(table));
  }

  private boolean isUneven(double share) {
    return share > TOLERANCE * cluster.evenShare();
  }

  private boolean isWorthMoving(double share, double rowCount) {
    return (share - cluster.evenShare()) * rowCount >= LEAST_EXCESS_ROWS;
  }

  /// As far as it follows from where the rows were stored.
  private double busiestShare(Plan node) {
    return switch (node) {
      case Plan.Scan(TableDefinition table, _, _, _) ->
          Math.max(statistics.busiestShare(table), cluster.evenShare());
      case Plan.Scan files -> cluster.busiestShare(files);
      case Plan.Filter(Plan.Scan scan, _) -> Math.max(busiestShare(scan), ofFewKeys(node, scan));
      case Plan.CteScan scan -> ctes.getOrDefault(scan.cteId(), cluster.evenShare());
      case Plan.With with -> {
        ctes.put(with.cteId(), busiestShare(with.definition()));
        yield busiestShare(with.body());
      }
      case Plan.Leaf _, Plan.Stream _, Plan.Share _, Plan.Aggregate _ -> cluster.evenShare();
      default -> {
        double onBusiest = 0;
        double total = 0;
        for (Plan input : node.inputs()) {
          double rows = Math.max(estimator.rows(input), 1);
          onBusiest += rows * busiestShare(input);
          total += rows;
        }
        yield onBusiest / total;
      }
    };
  }

  /// A filter may leave so few values of the hash key that some nodes have none.
  private double ofFewKeys(Plan filter, Plan.Scan scan) {
    if (scan.relation() instanceof TableDefinition table
        && table.distribution() instanceof Distribution.Hash(var key)
        && scan.ordinals().containsAll(key)) {
      List<Column> columns =
          key.stream().map(scan.ordinals()::indexOf).map(scan.output()::get).toList();
      double commonest = 1 / Math.max(estimator.groups(filter, columns), 1);
      return commonest + (1 - commonest) * cluster.evenShare();
    }
    return 0;
  }
}
