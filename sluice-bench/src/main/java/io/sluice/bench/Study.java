package io.sluice.bench;

import java.util.List;

/// A workload that compares Sluice's plans and clusters with each other, and prints its own report.
interface Study {
  /// The parts that `--only` can name.
  List<String> parts();

  /// Raises a [BenchException] for an answer that is not DuckDB's.
  void run(List<String> parts);
}
