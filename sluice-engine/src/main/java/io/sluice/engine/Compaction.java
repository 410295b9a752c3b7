package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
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
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Merges small segments and drops deleted rows, one stretch of a table at a time. It moves rows
/// but changes none, so it conflicts with no transaction. Thread-safe.
final class Compaction {
  /// A table is looked at after so many writes.
  static final int WRITES_PER_LOOK = 32;

  private static final long CANCELLATION_CHECK_MILLIS = 20;

  /// One step copies no more than this part of the memory limit.
  private static final int STEPS_PER_LIMIT = 16;

  /// A stretch that was due.
  ///
  /// @param failure why it is as it was, if it is
  record Attempt(Stretch stretch, @Nullable SluiceException failure) {}

  private final Database database;

  /// Two rewrites of the same committed rows must not overlap.
  private final ReentrantLock turn = new ReentrantLock(true);

  Compaction(Database database) {
    this.database = database;
  }

  /// Rewrites the first stretch after a position that is due, if there is one.
  Optional<Attempt> runDue(long tableId, long from, Cancellation cancellation) {
    AtomicReference<Optional<Stretch>> due = new AtomicReference<>(Optional.empty());
    SluiceException failure =
        failureOf(
            database.defaults().with(Settings.MEMORY_LIMIT, database.memory().limitBytes()),
            cancellation,
            scope -> {
              var _ =
                  step(scope, tableId, from, true, policy -> due.updateAndGet(_ -> policy.due()));
            });
    return requireNonNull(due.get()).map(stretch -> new Attempt(stretch, failure));
  }

  /// Sweeps once over the rows that the table has now. Each step frees what it has copied.
  void vacuum(StatementScope scope, long tableId, boolean isFull) {
    long end = scope.snapshot().manifest(tableId).map(TableManifest::end).orElse(0L);
    for (long from = 0; from < end; ) {
      from =
          step(
                  scope,
                  tableId,
                  from,
                  false,
                  policy -> policy.first(isFull).filter(stretch -> stretch.from() < end))
              .map(Stretch::to)
              .orElse(end);
    }
  }

  /// Merges what a long transaction has written so far, which nobody else can. If that fails, the
  /// transaction goes on with the segments that it has.
  void runWithin(Transaction transaction, Settings settings, Cancellation cancellation) {
    for (long tableId : transaction.takeBusyTables(WRITES_PER_LOOK)) {
      var _ =
          failureOf(
              settings,
              cancellation,
              scope -> {
                while (stepWithin(scope, transaction, tableId)) {
                  scope.throwIfCancelled();
                }
              });
    }
  }

  /// Rewrites and commits one stretch of the latest version, if one is chosen.
  private Optional<Stretch> step(
      StatementScope scope,
      long tableId,
      long from,
      boolean mustGain,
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
                      scope.transaction().own(mustGain ? requireGain(rewrite) : rewrite);
                      rewrites.add(rewrite);
                    });
            scope.transaction().commit(tableId, rewrites.getFirst());
          });
      return chosen;
    } finally {
      turn.unlock();
    }
  }

  /// False if nothing is due.
  private boolean stepWithin(StatementScope scope, Transaction transaction, long tableId) {
    try (Snapshot snapshot = transaction.snapshot()) {
      TableManifest manifest = snapshot.manifest(tableId).orElse(null);
      if (manifest == null) {
        return false;
      }
      Optional<Stretch> due = policy(manifest, transaction.firstOwnPosition(tableId)).due();
      due.ifPresent(
          stretch ->
              new StretchCopier(database, scope)
                  .copy(
                      manifest,
                      stretch,
                      rewrite -> transaction.apply(snapshot, tableId, requireGain(rewrite))));
      return due.isPresent();
    }
  }

  /// A writer that is short of memory makes small segments, which would be due again at once.
  private static Rewrite requireGain(Rewrite rewrite) {
    if (!rewrite.isGain()) {
      throw new SluiceException(
          SqlState.OUT_OF_MEMORY, "memory is too short to write larger segments");
    }
    return rewrite;
  }

  private CompactionPolicy policy(TableManifest manifest, long from) {
    return new CompactionPolicy(manifest, from, database.memory().limitBytes() / STEPS_PER_LIMIT);
  }

  private @Nullable SluiceException failureOf(
      Settings settings, Cancellation cancellation, Consumer<StatementScope> action) {
    StatementScope scope =
        new StatementScope(
            database, new SessionState.Standing(settings, null), cancellation, _ -> {});
    try {
      scope
          .run(
              () -> {
                action.accept(scope);
                return FinishedResult.of("", 0);
              })
          .close();
      return null;
    } catch (SluiceException failure) {
      return failure;
    }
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
}
