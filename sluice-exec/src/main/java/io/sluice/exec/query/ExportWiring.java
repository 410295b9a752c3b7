package io.sluice.exec.query;

import io.sluice.plan.Plan;

/// Connects `COPY TO` to its rows.
final class ExportWiring {
  private ExportWiring() {}

  /// What the senders of a stream put into it.
  @SuppressWarnings("unused")
  static Flow sent(QueryGraph graph, Plan.Stream stream, Flow rows) {
    return rows;
  }
}
