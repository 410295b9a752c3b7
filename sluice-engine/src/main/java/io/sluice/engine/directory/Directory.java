package io.sluice.engine.directory;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.storage.disk.SegmentFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/// Where a database is kept, as the rest of the engine sees it.
public interface Directory extends AutoCloseable {
  /// The absolute path without links, whether or not all of it exists yet.
  static Path resolve(String name) {
    try {
      if (name.isEmpty()) {
        throw new InvalidPathException(name, "it is empty");
      }
      Path path = Path.of(name).toAbsolutePath();
      Path existing = path;
      while (existing.getParent() != null && !Files.exists(existing)) {
        existing = existing.getParent();
      }
      return existing.toRealPath().resolve(existing.relativize(path)).normalize();
    } catch (InvalidPathException invalid) {
      throw new SluiceException(
          SqlState.INVALID_NAME,
          "\"%s\" cannot name a directory: %s".formatted(name, invalid.getReason()));
    } catch (IOException failure) {
      throw FileErrors.coded("open", name, failure);
    }
  }

  Path path();

  int nodeCount();

  /// What it holds, until it is attached.
  Version version();

  SegmentFolder folder();

  Journal journal();

  SequenceLog sequences();

  /// Where queries put their temporary files unless they are told otherwise.
  Optional<Path> tempDirectory();

  boolean isReadOnly();

  /// Makes the stored segments known to the nodes. It comes before any statement.
  void attach(Cluster cluster, CatalogStore catalog);

  /// Brings in what another process has committed.
  void catchUp();

  /// No query may be running.
  @Override
  void close();
}
