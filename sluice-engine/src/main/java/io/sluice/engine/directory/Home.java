package io.sluice.engine.directory;

import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.sequence.SequenceLog;
import java.nio.file.Path;
import java.util.Optional;

/// Where a database's catalog is kept: in a directory, or in a cluster's coordination service.
public interface Home extends AutoCloseable {
  /// What it holds, until it is attached.
  Version version();

  Journal journal();

  SequenceLog sequences();

  /// Where queries put their temporary files unless they are told otherwise.
  Optional<Path> tempDirectory();

  boolean isReadOnly();

  /// Makes the stored segments known to the nodes. It comes before any statement.
  void attach(Cluster cluster, CatalogStore catalog);

  /// Comes before a transaction's first read. It brings in what another process has committed, or
  /// throws if it cannot be sure to have that.
  void catchUp();

  /// Carries out `BACKUP`.
  ///
  /// @param checkCancelled throws to end it
  void backUp(String target, Runnable checkCancelled);

  /// No query may be running.
  @Override
  void close();
}
