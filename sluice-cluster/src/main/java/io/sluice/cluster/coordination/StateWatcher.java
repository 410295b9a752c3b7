package io.sluice.cluster.coordination;

import io.sluice.data.error.SluiceException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/// The thread that keeps a process present, and tells it of the cluster's state. Thread-safe.
final class StateWatcher {
  private static final System.Logger LOGGER = System.getLogger(StateWatcher.class.getName());

  private final ZooKeeperSession session;
  private final Semaphore events;
  private final List<Presence> presences = new CopyOnWriteArrayList<>();
  private final List<Consumer<ClusterState>> listeners = new CopyOnWriteArrayList<>();
  private final CountDownLatch known = new CountDownLatch(1);
  private volatile @Nullable ClusterState latest;

  // Only the thread uses these.
  private final Set<Presence> announced = new HashSet<>();
  private @Nullable ZooKeeper watching;

  /// @param events gets a permit for each event of the session
  StateWatcher(ZooKeeperSession session, Semaphore events) {
    this.session = session;
    this.events = events;
  }

  void start() {
    events.release();
    Thread.ofPlatform().name("sluice-coordination").daemon().start(this::run);
  }

  /// From now on, in this session and all later ones.
  void keepPresent(Presence presence) {
    presences.add(presence);
    events.release();
  }

  /// It may hear the same state twice.
  void listen(Consumer<ClusterState> listener) {
    listeners.add(listener);
    events.release();
  }

  void forget(Consumer<ClusterState> listener) {
    listeners.remove(listener);
  }

  /// Waits until the cluster exists.
  ClusterState state() {
    try {
      if (latest == null) {
        known.await();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    ClusterState state = latest;
    if (state == null) {
      throw ZooKeeperSession.closed();
    }
    return state;
  }

  private void run() {
    while (true) {
      events.acquireUninterruptibly();
      events.drainPermits();
      if (session.isClosed()) {
        known.countDown();
        return;
      }
      try {
        latest = refresh();
        known.countDown();
      } catch (KeeperException | InterruptedException | SluiceException _) {
        LockSupport.parkNanos(Timing.RETRY.toNanos());
        events.release();
      }
      ClusterState state = latest;
      if (state != null) {
        listeners.forEach(listener -> tell(listener, state));
      }
    }
  }

  private ClusterState refresh() throws KeeperException, InterruptedException {
    ZooKeeper zooKeeper = session.handle();
    if (zooKeeper != watching) {
      zooKeeper.addWatch(Znodes.STATE, AddWatchMode.PERSISTENT_RECURSIVE);
      watching = zooKeeper;
      announced.clear();
    }
    for (Presence presence : presences) {
      if (!announced.contains(presence)) {
        presence.announce(session, zooKeeper);
        announced.add(presence);
      }
    }
    return ClusterState.read(zooKeeper);
  }

  private static void tell(Consumer<ClusterState> listener, ClusterState state) {
    try {
      listener.accept(state);
    } catch (RuntimeException | Error failure) {
      LOGGER.log(System.Logger.Level.ERROR, "could not follow a change of the cluster", failure);
    }
  }
}
