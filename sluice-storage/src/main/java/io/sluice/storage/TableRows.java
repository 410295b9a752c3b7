package io.sluice.storage;

import io.sluice.plan.catalog.TableDefinition;
import java.util.List;

/// What a scan reads of one version of a table.
public interface TableRows {
  TableDefinition definition();

  /// Replicas count once.
  long rowCount();

  /// Every row once, in the table's order.
  List<Morsel> morsels();

  /// The rows that one node holds, in the table's order.
  List<Morsel> morsels(int node);

  /// Where one node's morsels stand in [#morsels()].
  List<Integer> places(int node);

  /// The rows that a scan on one node passes over, deleted ones among them.
  long scannedRows(int node);
}
