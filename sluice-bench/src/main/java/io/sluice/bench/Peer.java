package io.sluice.bench;

import java.util.List;

/// Another engine for clusters, which can keep TPC-H's tables in several ways.
interface Peer extends Engine {
  /// @param load makes the tables, and lets queries name them without a schema
  record Storage(String title, List<String> load) {}

  List<Storage> storages(TpchData data);
}
