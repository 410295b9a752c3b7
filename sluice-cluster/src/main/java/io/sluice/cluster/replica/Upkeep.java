package io.sluice.cluster.replica;

import io.sluice.cluster.coordination.Member;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.node.Transport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/// The background loop that copies what the assignment lacks, deletes spare copies, and lets
/// drained members go. It rests while there is nothing to do.
final class Upkeep implements AutoCloseable {
  private static final long PAUSE_MILLIS = 1000;

  /// A member that is only being started again is back before its shards are copied elsewhere.
  private static final long RETURN_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final System.Logger LOG = System.getLogger(Upkeep.class.getName());

  private final Attendance attendance;
  private final Holdings holdings;
  private final Copier copier;
  private final Runnable requireLease;
  private final IntConsumer release;
  private final Semaphore alarms = new Semaphore(0);
  private final Thread thread =
      Thread.ofPlatform().name("sluice-upkeep").daemon().unstarted(this::run);
  private final CompletableFuture<Boolean> firstSafe = new CompletableFuture<>();
  private volatile boolean isClosed;
  private boolean wasWhole = true;
  private long shortSinceNanos;
  private boolean wasStuck;

  /// @param release is offered each draining member whose copies nothing needs, until it is gone
  Upkeep(
      Attendance attendance,
      Holdings holdings,
      Copier copier,
      Runnable requireLease,
      IntConsumer release) {
    this.attendance = attendance;
    this.holdings = holdings;
    this.copier = copier;
    this.requireLease = requireLease;
    this.release = release;
  }

  void start() {
    thread.start();
  }

  void wake() {
    alarms.release();
  }

  /// Waits until every file has had all its copies. False if it was closed before.
  boolean awaitSafety() {
    return firstSafe.join();
  }

  @Override
  public void close() {
    isClosed = true;
    firstSafe.complete(false);
    wake();
  }

  private void run() {
    try {
      while (!isClosed) {
        alarms.drainPermits();
        if (!isClosed && tryRound()) {
          alarms.acquire();
        } else {
          var _ = alarms.tryAcquire(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean tryRound() {
    try {
      return round();
    } catch (RuntimeException | Error failure) {
      report(SluiceException.from(failure));
      return false;
    }
  }

  /// Returns whether nothing is left to do.
  private boolean round() {
    requireLease.run();
    Lineup lineup = attendance.review();
    Survey survey = holdings.survey(all -> new Survey(lineup, copier::hasSource, all));
    copier.discard(survey.spares);
    survey.mendable.forEach(copier::check);
    boolean awaitsReturn = awaitsReturn(lineup);
    Map<Integer, List<Long>> copies = awaitsReturn ? Map.of() : survey.nextCopies();
    List<SluiceException> failures = copier.supplyAll(copies);
    failures.forEach(this::report);
    if (failures.size() < copies.size()) {
      wake();
    }
    List<Integer> draining =
        lineup.view().members().stream().filter(Member::isDraining).map(Member::id).toList();
    if (survey.isSafe) {
      firstSafe.complete(true);
      draining.stream()
          .filter(member -> !lineup.servers().contains(member))
          .forEach(release::accept);
    }
    boolean isStuck = !draining.isEmpty() && !survey.isSafe && survey.isTidy && !awaitsReturn;
    if (isStuck && !wasStuck) {
      LOG.log(
          System.Logger.Level.WARNING,
          "node %s stays until the other nodes have all copies of every segment"
              .formatted(Transport.nameOf(draining.getFirst())));
    }
    wasStuck = isStuck;
    return survey.isTidy && draining.isEmpty();
  }

  /// Nobody waits for one that is to leave.
  private boolean awaitsReturn(Lineup lineup) {
    boolean isWhole =
        lineup.view().members().stream()
            .allMatch(member -> member.isDraining() || lineup.usable().contains(member.id()));
    if (isWhole || wasWhole) {
      shortSinceNanos = System.nanoTime();
    }
    wasWhole = isWhole;
    return !isWhole && System.nanoTime() - shortSinceNanos < RETURN_NANOS;
  }

  private void report(SluiceException failure) {
    boolean isPassing =
        isClosed
            || failure.state() == SqlState.CONNECTION_FAILURE
            || failure.state() == SqlState.ADMIN_SHUTDOWN;
    LOG.log(
        isPassing ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
        "segments could not be copied: " + failure.getMessage());
  }
}
