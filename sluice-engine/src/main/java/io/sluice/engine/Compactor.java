package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.catalog.Pin;
import io.sluice.engine.catalog.Snapshot;
import io.sluice.engine.catalog.Transaction;
import io.sluice.engine.settings.Settings;
import io.sluice.exchange.task.Caller;
import io.sluice.storage.CompactionPolicy;
import io.sluice.storage.Rewrite;
import io.sluice.storage.Stretch;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/// Merges small segments and drops deleted rows: in the background, for `VACUUM`, and inside a long
/// transaction. It moves rows but changes none, so it conflicts with no transaction. Thread-safe.
final class Compactor implements AutoCloseable {
  /// A table is looked at after so many writes, or a moment after the first.
  static final int WRITES_PER_LOOK = 32;

  private static final long DELAY_MILLIS = 200;
  private static final long CANCELLATION_CHECK_MILLIS = 20;
  private static final long MAX_PAUSE_MILLIS = 30_000;

  /// One step copies no more than this part of the memory limit.
  private static final int STEPS_PER_LIMIT = 16;

  private static final System.Logger LOG = System.getLogger(Compactor.class.getName());

  private final Database database;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform().name("sluice-compactor").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());

  /// Since each table was last looked at.
  private final Map<Long, Integer> writeCounts = new ConcurrentHashMap<>();

  /// Two rewrites of the same committed rows must not overlap.
  private final ReentrantLock turn = new ReentrantLock(true);

  private final CountDownLatch closing = new CountDownLatch(1);
  private volatile Cancellation running = new Cancellation();
  private long failurePauseMillis;

  Compactor(Database database) {
    this.database = database;
    thread.setKeepAliveTime(1, TimeUnit.SECONDS);
    thread.allowCoreThreadTimeOut(true);
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  void noteWrite(long tableId) {
    int count = writeCounts.merge(tableId, 1, Integer::sum);
    if (count == 1 || count == WRITES_PER_LOOK) {
      lookAt(tableId, count == 1 ? DELAY_MILLIS : 0);
    }
  }

  /// Does on the calling thread all that is due.
  void catchUp() {
    try (Pin pin = database.catalog().pin()) {
      pin.version().tableIds().forEach(id -> writeCounts.put(id, 1));
    }
    for (long tableId : writeCounts.keySet()) {
      while (compactDue(tableId, new Cancellation())) {}
    }
    writeCounts.clear();
  }

  /// Sweeps once over the rows that the table has now. The scope keeps no snapshot meanwhile, so
  /// each step frees what it has copied.
  void vacuum(StatementScope scope, long tableId, boolean isFull) {
    long end = scope.snapshot().manifest(tableId).map(TableManifest::end).orElse(0L);
    for (long from = 0; from < end; ) {
      from =
          step(
                  scope,
                  tableId,
                  from,
                  policy -> policy.first(isFull).filter(stretch -> stretch.from() < end))
              .map(Stretch::to)
              .orElse(end);
    }
  }

  /// Merges what a transaction has written to a table so far, which nobody else can.
  void compactOwn(
      Transaction transaction, long tableId, Settings settings, Cancellation cancellation) {
    try {
      inScope(
          settings,
          cancellation,
          scope -> {
            boolean isBusy = true;
            while (isBusy) {
              try (Snapshot snapshot = transaction.snapshot()) {
                TableManifest manifest = snapshot.manifest(tableId).orElse(null);
                Optional<Stretch> due =
                    manifest == null
                        ? Optional.empty()
                        : policy(manifest, transaction.firstOwnPosition(tableId)).due();
                due.ifPresent(
                    stretch ->
                        new StretchCopier(database, scope)
                            .copy(
                                requireNonNull(manifest),
                                stretch,
                                rewrite -> transaction.apply(snapshot, tableId, rewrite)));
                isBusy = due.isPresent();
              }
            }
          });
    } catch (SluiceException failure) {
      report(failure);
    }
  }

  /// Stops the step that is running, and waits for it.
  @Override
  public void close() {
    closing.countDown();
    running.cancel();
    thread.close();
  }

  private void lookAt(long tableId, long delayMillis) {
    var _ = thread.schedule(() -> runInBackground(tableId), delayMillis, TimeUnit.MILLISECONDS);
  }

  /// One step, so that tables take turns. It then rests as long as it has worked, or longer after a
  /// failure.
  private void runInBackground(long tableId) {
    running = new Cancellation();
    if (closing.getCount() == 0 || writeCounts.remove(tableId) == null) {
      return;
    }
    long start = System.nanoTime();
    boolean isUnfinished = true;
    try {
      isUnfinished = compactDue(tableId, running);
      failurePauseMillis = 0;
    } catch (SluiceException failure) {
      report(failure);
      failurePauseMillis = Math.min(2 * failurePauseMillis + DELAY_MILLIS, MAX_PAUSE_MILLIS);
    }
    if (isUnfinished) {
      writeCounts.putIfAbsent(tableId, 1);
      lookAt(tableId, 0);
    }
    rest(System.nanoTime() - start + TimeUnit.MILLISECONDS.toNanos(failurePauseMillis));
  }

  private boolean compactDue(long tableId, Cancellation cancellation) {
    AtomicBoolean wasDue = new AtomicBoolean();
    inScope(
        Settings.DEFAULTS.with(Settings.MEMORY_LIMIT, database.memory().limitBytes()),
        cancellation,
        scope -> wasDue.set(step(scope, tableId, 0, CompactionPolicy::due).isPresent()));
    return wasDue.get();
  }

  /// Rewrites and commits one stretch of the latest version, if one is chosen.
  private Optional<Stretch> step(
      StatementScope scope,
      long tableId,
      long from,
      Function<CompactionPolicy, Optional<Stretch>> choice) {
    scope.renewTransaction();
    awaitTurn(scope);
    try {
      TableManifest manifest = scope.snapshot().manifest(tableId).orElse(null);
      if (manifest == null) {
        return Optional.empty();
      }
      Optional<Stretch> chosen = choice.apply(policy(manifest, from));
      chosen.ifPresent(
          stretch -> {
            List<Rewrite> rewrites = new ArrayList<>();
            new StretchCopier(database, scope)
                .copy(
                    manifest,
                    stretch,
                    rewrite -> {
                      scope.transaction().own(rewrite);
                      rewrites.add(rewrite);
                    });
            scope.transaction().commit(tableId, rewrites.getFirst());
          });
      return chosen;
    } finally {
      turn.unlock();
    }
  }

  private CompactionPolicy policy(TableManifest manifest, long from) {
    return new CompactionPolicy(manifest, from, database.memory().limitBytes() / STEPS_PER_LIMIT);
  }

  private void inScope(
      Settings settings, Cancellation cancellation, Consumer<StatementScope> action) {
    StatementScope scope =
        new StatementScope(
            database, new SessionState.Standing(settings, null), cancellation, _ -> {});
    scope
        .run(
            () -> {
              action.accept(scope);
              return FinishedResult.of("", 0);
            })
        .close();
  }

  private void awaitTurn(StatementScope scope) {
    try {
      do {
        scope.throwIfCancelled();
      } while (!turn.tryLock(CANCELLATION_CHECK_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    }
  }

  private void rest(long nanos) {
    try {
      var _ = closing.await(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /// The table stays as it is, and no statement fails for it.
  private static void report(SluiceException failure) {
    boolean isPassing =
        failure.state() == SqlState.QUERY_CANCELED || failure.state() == SqlState.OUT_OF_MEMORY;
    LOG.log(
        isPassing ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
        "a table could not be compacted",
        failure);
  }
}
