package io.sluice.cluster.process;

import io.sluice.cluster.coordination.Address;
import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.coordination.Term;
import io.sluice.cluster.net.ClusterSecret;
import io.sluice.engine.directory.Contents;
import io.sluice.engine.function.Plugin;
import java.net.InetSocketAddress;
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
  private final Restore restore;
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
    restore = new Restore(folder, temp);
    if (!restore.found(coordination, founding)) {
      coordination.create(Contents.initial(founding.shardCount()), founding.replicaCount());
    }
    coordination.watch(_ -> passViewOn());
  }

  /// Waits until no other is active. The caller closes the result, and may then call again.
  ///
  /// @param clients where they reach this coordinator
  /// @param nodeCount how many data nodes are worth waiting for, even if they have yet to join
  public ActiveCoordinator awaitTurn(InetSocketAddress clients, int nodeCount) {
    synchronized (this) {
      // A standby has no use for its last term's catalog.
      active = null;
    }
    Term term =
        coordination.awaitTerm(
            new Address(clients.getHostString(), clients.getPort(), ProcessHandle.current().pid()));
    ActiveCoordinator next =
        new ActiveCoordinator(coordination, term, secret, temp, restore.seed());
    try {
      plugins.forEach(plugin -> plugin.register(next.database().functions()));
      synchronized (this) {
        active = next;
      }
      passViewOn();
      next.replicas().awaitMembers(nodeCount);
      if (restore.seed() != null && next.replicas().awaitCopies()) {
        restore.finish();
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
}
