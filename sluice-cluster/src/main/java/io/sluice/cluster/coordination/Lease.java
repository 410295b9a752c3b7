package io.sluice.cluster.coordination;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/// Renews an active coordinator's lease until its term ends. While the lease holds, no other
/// coordinator is active. A term outlasts its session, unless another coordinator takes the chance.
/// Thread-safe.
final class Lease {
  private static final System.Logger LOGGER = System.getLogger(Lease.class.getName());

  private final ZooKeeperSession session;
  private final Election.Victory victory;
  private final CompletableFuture<String> end = new CompletableFuture<>();
  private final Thread thread =
      Thread.ofPlatform().name("sluice-lease").daemon().unstarted(this::run);

  /// When the last renewal that succeeded was sent.
  private volatile long renewedNanos;

  Lease(ZooKeeperSession session, Election.Victory victory) {
    this.session = session;
    this.victory = victory;
    noteRenewal(victory.sentNanos());
    thread.start();
  }

  int epoch() {
    return victory.epoch();
  }

  /// The steps, such that they fail with `BadVersionException` once there is a later epoch.
  List<Op> fenced(List<Op> steps) {
    return Stream.concat(Stream.of(Op.check(Znodes.EPOCH, epoch())), steps.stream()).toList();
  }

  boolean holds() {
    return !Timing.hasPassed(Timing.LEASE, renewedNanos) && !hasEnded();
  }

  boolean hasEnded() {
    return end.isDone();
  }

  /// Waits for a renewal if the lease has run out.
  void require() {
    while (!holds()) {
      if (hasEnded()) {
        throw ended();
      }
      LockSupport.parkNanos(Timing.RETRY.toNanos());
    }
  }

  /// The error for what was not done because the term has ended.
  SluiceException ended() {
    return new SluiceException(SqlState.ADMIN_SHUTDOWN, "this coordinator is no longer active")
        .detail("It stepped down because %s.".formatted(end.join()))
        .hint("Connect to the active coordinator.");
  }

  /// On a thread of its own, so that it may wait for those who have ended the term.
  void whenEnded(Runnable action) {
    var _ = end.thenRun(() -> Thread.ofPlatform().name("sluice-step-down").daemon().start(action));
  }

  void end(KeeperException cause) {
    fail(
        cause.code() == KeeperException.Code.BADVERSION
            ? "another has taken over"
            : ZooKeeperSession.isLost(cause)
                ? "it lost the coordination service"
                : "the coordination service refused a request: " + cause.getMessage());
  }

  void fail(String reason) {
    if (end.complete(reason)) {
      LockSupport.unpark(thread);
      LOGGER.log(System.Logger.Level.WARNING, "the coordinator steps down because " + reason);
    }
  }

  /// Waits a moment for the service to know, so that a standby need not wait for the lease.
  void resign() {
    end.complete("it was asked to");
    LockSupport.unpark(thread);
    try {
      var _ = thread.join(Timing.RENEWAL);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      while (!hasEnded()) {
        LockSupport.parkNanos((renew() ? Timing.RENEWAL : Timing.RETRY).toNanos());
      }
      session.handle().multi(Election.resignation(epoch()));
    } catch (KeeperException | InterruptedException _) {
      // The session's expiry, or this coordinator's next attempt, does the same.
    } finally {
      fail("its lease could not be renewed");
    }
  }

  private boolean renew() throws InterruptedException {
    long sentNanos = System.nanoTime();
    try {
      ZooKeeper zooKeeper = session.handle();
      List<Op> steps = new ArrayList<>(List.of(victory.renew(Znodes.ANY_VERSION)));
      Stat active = zooKeeper.exists(Znodes.ACTIVE, false);
      if (active == null) {
        steps.add(victory.claim(session));
      } else if (active.getEphemeralOwner() != zooKeeper.getSessionId()) {
        steps.addAll(List.of(Op.delete(Znodes.ACTIVE, Znodes.ANY_VERSION), victory.claim(session)));
      }
      zooKeeper.multi(fenced(steps));
      noteRenewal(sentNanos);
      return true;
    } catch (KeeperException failure) {
      if (!Election.isPassing(failure)) {
        end(failure);
      }
      return false;
    }
  }

  /// The lease's own thread may be waiting for an answer when the term is overdue.
  private void noteRenewal(long sentNanos) {
    renewedNanos = sentNanos;
    CompletableFuture.delayedExecutor(
            Timing.PATIENCE.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
        .execute(this::endIfOverdue);
  }

  private void endIfOverdue() {
    if (Timing.hasPassed(Timing.PATIENCE, renewedNanos)) {
      fail("it lost the coordination service");
    }
  }
}
