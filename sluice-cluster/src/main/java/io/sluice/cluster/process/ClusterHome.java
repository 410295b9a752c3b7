package io.sluice.cluster.process;

import static java.util.Objects.requireNonNull;

import io.sluice.cluster.coordination.Term;
import io.sluice.cluster.replica.Replicas;
import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Pin;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.directory.Backup;
import io.sluice.engine.directory.Home;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.sequence.SequenceLog;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A catalog in the coordination service, with its segments on the members.
final class ClusterHome implements Home {
  private final Term term;
  private final Replicas replicas;
  private final Path temp;
  private @Nullable CatalogStore catalog;

  ClusterHome(Term term, Replicas replicas, Path temp) {
    this.term = term;
    this.replicas = replicas;
    this.temp = temp;
  }

  @Override
  public Version version() {
    return term.contents().version();
  }

  @Override
  public Journal journal() {
    return term.journal();
  }

  @Override
  public SequenceLog sequences() {
    return term.sequences();
  }

  @Override
  public Optional<Path> tempDirectory() {
    return Optional.of(temp);
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public void attach(Cluster cluster, CatalogStore attached) {
    catalog = attached;
    attached.skipIdsTo(term.lastCounterId());
    replicas.attach(cluster);
  }

  @Override
  public void catchUp() {
    term.requireLease();
  }

  @Override
  public void backUp(String target, Runnable checkCancelled) {
    try (Pin pin = requireNonNull(catalog).pin()) {
      Backup.gather(
          pin.version(),
          term.contents(),
          target,
          (file, folder) -> {
            checkCancelled.run();
            replicas.download(file, folder);
          });
    }
  }

  @Override
  public void close() {
    term.close();
  }
}
