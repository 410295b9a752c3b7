package io.sluice.cluster.coordination;

import io.sluice.cluster.net.ClusterSecret;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.Contents;
import io.sluice.engine.directory.Encoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/// One process's connection to its cluster's coordination service. It outlasts lost connections and
/// expired sessions. Thread-safe.
public final class Coordination implements AutoCloseable {
  private final Semaphore events = new Semaphore(0);
  private final String token = UUID.randomUUID().toString();
  private final ZooKeeperSession session;
  private final StateWatcher watcher;

  /// That of this coordinator's latest term.
  private volatile @Nullable Lease lease;

  private boolean isCandidate;

  private Coordination(Ensemble ensemble, ClusterSecret secret) {
    session = new ZooKeeperSession(ensemble, secret, events::release);
    watcher = new StateWatcher(session, events);
  }

  /// Throws 28000 for a wrong secret, and 08001 if the service has not answered in time.
  public static Coordination connect(Ensemble ensemble, ClusterSecret secret, Duration patience) {
    Coordination coordination = new Coordination(ensemble, secret);
    try {
      Founding.enter(coordination.session, ensemble, secret, patience);
    } catch (InterruptedException _) {
      coordination.close();
      throw interrupted();
    } catch (RuntimeException failure) {
      coordination.close();
      throw failure;
    }
    coordination.watcher.start();
    return coordination;
  }

  /// Creates the cluster with the seed's catalog and number of shards.
  ///
  /// @return false if it exists, and then nothing changes
  public boolean create(Contents seed, int replicaCount) {
    return create(UUID.randomUUID(), seed, replicaCount);
  }

  /// The same with an id, by which the caller can tell later whether the cluster is its own.
  public boolean create(UUID id, Contents seed, int replicaCount) {
    return Founding.create(session, id, seed, replicaCount);
  }

  /// Whether the cluster has been created.
  public boolean exists() {
    return session.call(zooKeeper -> zooKeeper.exists(Znodes.SHAPE, false) != null);
  }

  /// The latest that this process has heard of. It waits until the cluster has been created.
  public ClusterView view() {
    return watcher.state().view();
  }

  /// The listener hears the current view in a moment, and then each that differs. All listeners
  /// share one thread, which they must not hold up.
  public void watch(Consumer<ClusterView> listener) {
    AtomicReference<@Nullable ClusterView> last = new AtomicReference<>();
    watcher.listen(
        state -> {
          if (!state.view().equals(last.getAndSet(state.view()))) {
            listener.accept(state.view());
          }
        });
  }

  /// Makes this process a live data node, once the cluster has been created. It throws 55000 for a
  /// node of another cluster, and 42704 for one that has been removed.
  ///
  /// @param identityFile makes it the same member as last time. Another file is kept beside it.
  /// @param whenRemoved runs like a listener, when the member is removed or another process has
  ///   joined as it
  public Member join(Path identityFile, Address address, Runnable whenRemoved) {
    String cluster = view().shape().id() + " ";
    String identity = KeptLine.readOrWrite(identityFile, () -> cluster + UUID.randomUUID());
    if (!identity.startsWith(cluster)) {
      throw new SluiceException(
              SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
              "\"%s\" belongs to a node of another cluster".formatted(identityFile))
          .hint(
              "Check the address of the coordination service, or give the node an empty directory.");
    }
    String own = identity.substring(cluster.length());
    Path joined = identityFile.resolveSibling(identityFile.getFileName() + ".joined");
    Registry.Row row =
        update(
                registry -> {
                  if (registry.find(own).isEmpty() && Files.exists(joined)) {
                    throw new SluiceException(
                            SqlState.UNDEFINED_OBJECT,
                            "the node of \"%s\" has been removed from the cluster"
                                .formatted(identityFile))
                        .hint("Give it an empty directory to add it again.");
                  }
                  return registry.joinedBy(own, address);
                })
            .find(own)
            .orElseThrow();
    var _ = KeptLine.readOrWrite(joined, () -> String.valueOf(row.id()));
    watcher.keepPresent(
        new Presence(Znodes.LIVE, String.valueOf(row.incarnation()), Znodes.NOTHING));
    AtomicBoolean isRemoved = new AtomicBoolean();
    watcher.listen(
        state -> {
          Registry registry = state.registry();
          if (registry.lastIncarnation() >= row.incarnation()
              && registry.find(own).filter(now -> now.incarnation() == row.incarnation()).isEmpty()
              && !isRemoved.getAndSet(true)) {
            whenRemoved.run();
          }
        });
    return new Member(row.id(), row.incarnation(), address, true, row.isDraining());
  }

  /// Has the member's shards assigned to others. It refuses to leave fewer members than replicas.
  public void drain(int member) {
    int replicaCount = view().shape().replicaCount();
    var _ = update(registry -> registry.draining(member, replicaCount));
  }

  /// Forgets the member, if there is one. The caller knows that others hold its segments.
  public void remove(int member) {
    var _ = update(registry -> registry.without(member));
  }

  /// Makes this process a standby coordinator, and returns once it is the active one. It ends the
  /// term that it returned before. One thread at a time may call it.
  public Term awaitTerm(Address address) {
    resign();
    if (!isCandidate) {
      isCandidate = true;
      watcher.keepPresent(
          new Presence(Znodes.CANDIDATES, token, address.write(new Encoder()).toBytes()));
    }
    while (true) {
      Lease won;
      try {
        won = new Lease(session, new Election(session, token).await());
      } catch (InterruptedException _) {
        throw interrupted();
      }
      lease = won;
      try {
        return new Term(session, watcher, won);
      } catch (RuntimeException | Error failure) {
        won.resign();
        SqlState state = SluiceException.from(failure).state();
        if (state != SqlState.ADMIN_SHUTDOWN
            && state != SqlState.SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION) {
          throw failure;
        }
      }
    }
  }

  /// The others know at once that this process has gone.
  @Override
  public void close() {
    resign();
    session.close();
    events.release();
  }

  ZooKeeperSession session() {
    return session;
  }

  private void resign() {
    Lease last = lease;
    if (last != null) {
      last.resign();
    }
  }

  private Registry update(UnaryOperator<Registry> change) {
    return session.call(
        zooKeeper -> {
          while (true) {
            Stat stat = new Stat();
            Registry next =
                change.apply(Registry.decode(zooKeeper.getData(Znodes.REGISTRY, false, stat)));
            try {
              zooKeeper.setData(Znodes.REGISTRY, next.encode(), stat.getVersion());
              return next;
            } catch (KeeperException.BadVersionException _) {
              // Another change came first.
            }
          }
        });
  }

  private static SluiceException interrupted() {
    Thread.currentThread().interrupt();
    return ZooKeeperSession.closed();
  }
}
