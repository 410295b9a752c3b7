package io.sluice.cluster.process;

import static java.util.Objects.requireNonNull;

import io.sluice.cluster.coordination.Address;
import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.coordination.Term;
import io.sluice.cluster.net.ClusterSecret;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Splitting;
import io.sluice.engine.directory.Contents;
import io.sluice.engine.directory.Seed;
import io.sluice.engine.function.Plugin;
import io.sluice.storage.disk.Disk;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A coordinator, which stands by until it is its turn.
public final class CoordinatorProcess {
  /// What a cluster is created with, unless it exists.
  ///
  /// @param source the directory of a database whose contents it starts with
  public record Founding(int shardCount, int replicaCount, @Nullable Path source) {}

  private final Coordination coordination;
  private final ClusterSecret secret;
  private final List<Plugin> plugins;
  private final Path temp;
  private final Path seed;
  private @Nullable ActiveCoordinator active;

  public CoordinatorProcess(
      ProcessFolder folder,
      Coordination coordination,
      ClusterSecret secret,
      Founding founding,
      List<Plugin> plugins) {
    this.coordination = coordination;
    this.secret = secret;
    this.plugins = plugins;
    temp = folder.cleanTemp();
    seed = folder.resolve("seed");
    found(founding);
    coordination.watch(_ -> passViewOn());
  }

  /// Waits until no other is active. The caller closes the result, and may then call again.
  ///
  /// @param clients where they reach this coordinator
  /// @param nodeCount how many data nodes are worth waiting for, even if they have yet to join
  public ActiveCoordinator awaitTurn(InetSocketAddress clients, int nodeCount) {
    Term term =
        coordination.awaitTerm(
            new Address(clients.getHostString(), clients.getPort(), ProcessHandle.current().pid()));
    ActiveCoordinator next =
        new ActiveCoordinator(coordination, term, secret, temp, Files.exists(seed) ? seed : null);
    try {
      plugins.forEach(plugin -> plugin.register(next.database().functions()));
      synchronized (this) {
        active = next;
      }
      passViewOn();
      next.replicas().awaitMembers(nodeCount);
      if (Files.exists(seed) && next.replicas().awaitCopies()) {
        Path spent = temp.resolve(seed.getFileName());
        Disk.REAL.rename(seed, spent);
        ProcessFolder.delete(spent);
      }
      return next;
    } catch (RuntimeException | Error failure) {
      try (next) {
        throw failure;
      }
    }
  }

  private synchronized void passViewOn() {
    if (active != null && !active.hasEnded()) {
      active.replicas().see(coordination.view());
    }
  }

  /// The seed stays until the members have its files, so that a crash only interrupts a restore.
  private void found(Founding founding) {
    Path source = founding.source();
    if (source != null) {
      if (Files.exists(seed)) {
        throw new SluiceException(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                "an earlier copy into this cluster is not finished")
            .hint("Start it without --from, and it goes on.");
      }
      if (coordination.exists()) {
        throw existing();
      }
      Path draft = temp.resolve(seed.getFileName());
      Seed.prepare(source, draft, founding.shardCount(), Splitting::run);
      Disk.REAL.rename(draft, seed);
      Disk.REAL.syncDirectory(requireNonNull(seed.getParent()));
    }
    Contents first = Files.exists(seed) ? Seed.read(seed) : Contents.initial(founding.shardCount());
    if (!coordination.create(first, founding.replicaCount()) && source != null) {
      ProcessFolder.delete(seed);
      throw existing();
    }
  }

  private static SluiceException existing() {
    return new SluiceException(SqlState.DUPLICATE_OBJECT, "the cluster exists already")
        .hint("--from is only for a new one.");
  }
}
