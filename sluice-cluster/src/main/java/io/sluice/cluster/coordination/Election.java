package io.sluice.cluster.coordination;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/// One coordinator's attempts to become active. Whoever creates [Znodes#ACTIVE] is, and raises the
/// epoch in the same step.
///
/// A session can expire before its owner knows. So a candidate also waits until it has itself seen
/// the lease go unrenewed for its whole length, which takes no agreement between clocks.
final class Election {
  /// Clocks run at slightly different rates.
  private static final Duration LEASE_AND_DRIFT = Timing.LEASE.multipliedBy(21).dividedBy(20);

  /// @param sentNanos the lease runs from here
  record Victory(String token, int epoch, long sentNanos) {
    Op claim(ZooKeeperSession session) {
      return session.create(
          Znodes.ACTIVE, new ClusterState.Active(token, epoch).encode(), CreateMode.EPHEMERAL);
    }

    Op renew(int leaseVersion) {
      return Op.setData(Znodes.LEASE, token.getBytes(UTF_8), leaseVersion);
    }
  }

  private final ZooKeeperSession session;
  private final String token;
  private int seenLease;
  private long seenNanos = System.nanoTime();

  Election(ZooKeeperSession session, String token) {
    this.session = session;
    this.token = token;
  }

  static List<Op> resignation(int epoch) {
    return List.of(
        Op.check(Znodes.EPOCH, epoch),
        Op.setData(Znodes.LEASE, Znodes.NOTHING, Znodes.ANY_VERSION),
        Op.delete(Znodes.ACTIVE, Znodes.ANY_VERSION));
  }

  /// Whether the request was lost, or a node has come or gone since it was read.
  static boolean isPassing(KeeperException failure) {
    return ZooKeeperSession.isLost(failure)
        || failure.code() == KeeperException.Code.NODEEXISTS
        || failure.code() == KeeperException.Code.NONODE;
  }

  /// The coordinator's last term must have ended.
  Victory await() throws InterruptedException {
    while (!session.isClosed()) {
      try {
        Victory victory = attempt(session.handle());
        if (victory != null) {
          return victory;
        }
      } catch (KeeperException failure) {
        if (!isPassing(failure) && failure.code() != KeeperException.Code.BADVERSION) {
          throw session.explain(failure);
        }
      }
      Thread.sleep(Timing.RETRY);
    }
    throw ZooKeeperSession.closed();
  }

  private @Nullable Victory attempt(ZooKeeper zooKeeper)
      throws KeeperException, InterruptedException {
    Reads reads =
        Reads.of(
            zooKeeper,
            Op.getData(Znodes.EPOCH),
            Op.getData(Znodes.LEASE),
            Op.getData(Znodes.ACTIVE));
    int epoch = reads.version(Znodes.EPOCH);
    String holder = new String(reads.data(Znodes.LEASE), UTF_8);
    if (reads.version(Znodes.LEASE) != seenLease) {
      seenLease = reads.version(Znodes.LEASE);
      seenNanos = System.nanoTime();
    }
    if (reads.has(Znodes.ACTIVE)) {
      if (holder.equals(token)) {
        // It is left from a term that could not resign, or a victory whose answer was lost.
        zooKeeper.multi(resignation(epoch));
      }
      return null;
    }
    if (!holder.isEmpty()
        && !holder.equals(token)
        && !Timing.hasPassed(LEASE_AND_DRIFT, seenNanos)) {
      return null;
    }
    Victory victory = new Victory(token, epoch + 1, System.nanoTime());
    zooKeeper.multi(
        List.of(
            victory.claim(session),
            Op.setData(Znodes.EPOCH, Znodes.NOTHING, epoch),
            victory.renew(seenLease)));
    return victory;
  }
}
