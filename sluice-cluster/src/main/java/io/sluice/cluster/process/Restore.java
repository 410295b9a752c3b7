package io.sluice.cluster.process;

import static java.util.Objects.requireNonNull;

import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.coordination.KeptLine;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Splitting;
import io.sluice.engine.directory.Seed;
import io.sluice.storage.disk.Disk;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The contents with which a cluster starts, from when they are asked for until the members have
/// them. They stay in the coordinator's directory so long, so that a crash only interrupts that.
final class Restore {
  /// @param cluster the id of the one that it is to create
  private record Order(UUID cluster, Path source) {
    static Order parse(String line) {
      List<String> parts = List.of(line.split(" ", 2));
      return new Order(UUID.fromString(parts.getFirst()), Path.of(URI.create(parts.getLast())));
    }

    String line() {
      return cluster + " " + source.toUri();
    }
  }

  private final Path orderFile;
  private final Path seed;
  private final Path draft;

  Restore(ProcessFolder folder, Path temp) {
    orderFile = folder.resolve("restore");
    seed = folder.resolve("seed");
    draft = temp.resolve("seed");
  }

  /// Null unless it has files that the members may not have yet.
  @Nullable Path seed() {
    return Files.exists(seed) ? seed : null;
  }

  /// Creates the cluster from the source, or from that of an attempt that was interrupted.
  ///
  /// @return false if there is neither
  boolean found(Coordination coordination, CoordinatorProcess.Founding founding) {
    Path source = founding.source();
    if (seed() == null && (source != null || coordination.exists())) {
      finish();
    }
    if (source == null && Files.notExists(orderFile)) {
      return false;
    }
    if (seed() == null && coordination.exists()) {
      throw existing();
    }
    Order order =
        Order.parse(
            KeptLine.readOrWrite(
                orderFile, () -> new Order(UUID.randomUUID(), requireNonNull(source)).line()));
    if (source != null && !source.equals(order.source())) {
      throw new SluiceException(
              SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
              "the copy of \"%s\" into this cluster is not finished".formatted(order.source()))
          .hint("Start it without --from, and it goes on.");
    }
    if (seed() == null) {
      prepare(order.source(), founding.shardCount());
    }
    coordination.create(order.cluster(), Seed.read(seed), founding.replicaCount());
    if (!coordination.view().shape().id().equals(order.cluster())) {
      finish();
      throw existing();
    }
    return true;
  }

  /// Deletes what there is of it.
  void finish() {
    if (seed() != null) {
      Disk.REAL.rename(seed, draft);
      Disk.REAL.syncDirectory(requireNonNull(seed.getParent()));
    }
    Disk.REAL.delete(orderFile);
    ProcessFolder.delete(draft);
  }

  private void prepare(Path source, int shardCount) {
    try {
      Seed.prepare(source, draft, shardCount, Splitting::run);
    } catch (SluiceException failure) {
      finish();
      throw failure;
    }
    Disk.REAL.rename(draft, seed);
    Disk.REAL.syncDirectory(requireNonNull(seed.getParent()));
  }

  private static SluiceException existing() {
    return new SluiceException(SqlState.DUPLICATE_OBJECT, "the cluster exists already")
        .hint("--from is only for a new one.");
  }
}
