package io.sluice.cluster.coordination;

import io.sluice.engine.catalog.Journal;
import io.sluice.engine.directory.Contents;
import io.sluice.engine.sequence.SequenceLog;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;

/// A coordinator's time as the active one. It keeps the catalog, and places the shards. Once it has
/// ended it writes nothing more, and fails with 57P01. Thread-safe.
public final class Term implements AutoCloseable {
  private final ZooKeeperSession session;
  private final StateWatcher watcher;
  private final Lease lease;
  private final CatalogLog log;
  private final Semaphore changes = new Semaphore(0);

  Term(ZooKeeperSession session, StateWatcher watcher, Lease lease) {
    this.session = session;
    this.watcher = watcher;
    this.lease = lease;
    // Helix takes a while to load, so it does that while the catalog is read.
    Thread.ofPlatform().name("sluice-placement").daemon().start(this::placeShards);
    log = new CatalogLog(session, lease);
  }

  /// Higher than that of any term before.
  public long epoch() {
    return lease.epoch();
  }

  /// All that has been committed up to now.
  public Contents contents() {
    return log.contents();
  }

  /// No counter that an earlier term has logged has a higher id, committed or not.
  public long lastCounterId() {
    return log.lastCounterId();
  }

  /// A write that fails has ended the term, unless it is too large. It fails with 08007 if it may
  /// have been committed.
  public Journal journal() {
    return log;
  }

  public SequenceLog sequences() {
    return log;
  }

  /// Whether it is certain that no other coordinator is active.
  public boolean hasLease() {
    return lease.holds();
  }

  /// Waits for some seconds if the lease has run out, and throws once the term has ended.
  public void requireLease() {
    lease.require();
  }

  /// The action runs once, on a thread of its own, even if the term has ended already.
  public void whenEnded(Runnable action) {
    lease.whenEnded(action);
  }

  /// Lets a standby take over at once.
  @Override
  public void close() {
    lease.resign();
  }

  private void placeShards() {
    Consumer<ClusterState> listener = _ -> changes.release();
    watcher.listen(listener);
    lease.whenEnded(changes::release);
    try {
      Placement placement =
          session.retry(
              zooKeeper -> Placement.decode(zooKeeper.getData(Znodes.PLACEMENT, false, null)));
      while (!lease.hasEnded()) {
        ClusterView view = watcher.state().view();
        Placement next = placement.following(view.shape(), view.members());
        if (next != placement) {
          var _ =
              session.retry(
                  zooKeeper ->
                      zooKeeper.multi(
                          lease.fenced(
                              List.of(
                                  Op.setData(
                                      Znodes.PLACEMENT, next.encode(), Znodes.ANY_VERSION)))));
          placement = next;
        }
        changes.acquireUninterruptibly();
        changes.drainPermits();
      }
    } catch (KeeperException failure) {
      lease.end(failure);
    } catch (RuntimeException | Error failure) {
      lease.fail("it could not place the shards: " + failure);
    } finally {
      watcher.forget(listener);
    }
  }
}
