package io.sluice.bench;

import java.util.List;

/// Tables, and the cases that are timed on them.
interface Workload {
  /// The statements that make the tables.
  ///
  /// @param isDistributed whether they may say DISTRIBUTE BY
  List<String> tables(boolean isDistributed);

  List<Case> cases();
}
