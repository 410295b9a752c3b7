package io.sluice.exec.query;

import io.sluice.plan.Plan;
import io.sluice.plan.catalog.FileSet;

/// How much of a query's work is done. A pipeline that reads a table, a file or a series weighs as
/// much as that has rows. Nothing says how long the others take, so together they add a tenth.
public record Progress(double done, double total) {
  public static final Progress NONE = new Progress(0, 0);
  private static final double SHARE_OF_LATER_STEPS = 0.1;

  /// Of a graph that has started.
  static Progress of(QueryGraph graph) {
    Progress reads = NONE;
    Progress later = NONE;
    for (Route route : graph.routes()) {
      if (route.pipeline != null) {
        Progress own = new Progress(route.pipeline.fractionDone(), 1);
        if (route.leaf == null) {
          later = later.plus(own);
        } else {
          reads = reads.plus(own.times((double) Math.max(rows(graph, route.leaf), 1)));
        }
      }
    }
    return reads.plus(later.times(SHARE_OF_LATER_STEPS * reads.total / Math.max(later.total, 1)));
  }

  public Progress plus(Progress other) {
    return new Progress(done + other.done, total + other.total);
  }

  /// From 0 to 1.
  public double fraction() {
    return total == 0 ? 0 : done / total;
  }

  private Progress times(double factor) {
    return new Progress(done * factor, total * factor);
  }

  private static long rows(QueryGraph graph, Plan.Leaf leaf) {
    return switch (leaf) {
      case Plan.Scan(FileSet files, _, _, _) -> files.estimatedRows();
      case Plan.Scan scan -> graph.services.tableRows(graph.operator(scan));
      case Plan.Series series -> series.rowCount();
      default -> 0;
    };
  }
}
