package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SessionClock;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.catalog.Snapshot;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.RunningQuery;
import io.sluice.engine.settings.Settings;
import io.sluice.exec.function.Builtins;
import io.sluice.exec.query.ResultCursor;
import io.sluice.plan.Ids;
import io.sluice.plan.function.FunctionCatalog;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// What one statement holds from its start until its result is closed: a snapshot, a timer, and
/// perhaps a running query. Any thread may close it; that stops the statement, and waits for the
/// call that is using it.
final class StatementScope {
  private final Settings settings;
  private final Snapshot snapshot;
  private final SessionClock clock;
  private final Ids ids = new Ids();
  private final long startNanos = System.nanoTime();
  private final CompletableFuture<SluiceException> stopped = new CompletableFuture<>();
  private final @Nullable Future<?> timeout;
  private final Consumer<StatementScope> onClose;
  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable RunningQuery query;
  private @Nullable ResultCursor cursor;

  StatementScope(
      Database database,
      Settings settings,
      Cancellation cancellation,
      Consumer<StatementScope> onClose) {
    this.settings = settings;
    this.onClose = onClose;
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    clock = new SessionClock(now, now, settings.get(Settings.TIME_ZONE).zone());
    snapshot = database.catalog().snapshot();
    cancellation.onCancel(stopped::complete);
    OptionalLong millis =
        LongStream.of(settings.get(Settings.STATEMENT_TIMEOUT), cancellation.timeout().toMillis())
            .filter(limit -> limit > 0)
            .min();
    timeout =
        millis.isEmpty() ? null : database.schedule(cancellation::timeOut, millis.getAsLong());
  }

  Settings settings() {
    return settings;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  SessionClock clock() {
    return clock;
  }

  FunctionCatalog functions() {
    return new Builtins(clock.zone());
  }

  Ids ids() {
    return ids;
  }

  long elapsedNanos() {
    return System.nanoTime() - startNanos;
  }

  void throwIfCancelled() {
    if (stopped.isDone()) {
      throw stopped.join();
    }
  }

  /// Runs the statement. The scope stays open only for a result that streams.
  Result run(Supplier<Result> statement) {
    Result result = guarded(statement);
    if (!(result instanceof StreamingResult)) {
      close();
    }
    return result;
  }

  /// A statement that has committed must not report a timeout while its rows are fetched.
  void stopTimer() {
    if (timeout != null) {
      timeout.cancel(false);
    }
  }

  RunningQuery own(RunningQuery started) {
    query = started;
    var _ = stopped.thenAccept(started::abort);
    return started;
  }

  /// The query's next chunk, or null at its end.
  @Nullable Chunk fetch() {
    return this.<@Nullable Chunk>guarded(
        () -> {
          cursor = requireNonNull(query).result();
          return cursor.next();
        });
  }

  /// Ends the query, and returns what it used on each node.
  List<Message.Usage> finishQuery() {
    RunningQuery running = query;
    query = null;
    if (cursor != null) {
      cursor.close();
      cursor = null;
    }
    return running == null ? List.of() : running.finish();
  }

  void close() {
    stopped.complete(new SluiceException(SqlState.QUERY_CANCELED, "the statement was closed"));
    lock.lock();
    try (Snapshot _ = snapshot) {
      stopTimer();
      finishQuery();
    } finally {
      lock.unlock();
      onClose.accept(this);
    }
  }

  /// Any failure closes the scope, and reaches the user with a SQLSTATE.
  private <T extends @Nullable Object> T guarded(Supplier<T> action) {
    lock.lock();
    try {
      throwIfCancelled();
      return action.get();
    } catch (RuntimeException | Error failure) {
      SluiceException coded = SluiceException.from(failure);
      stopped.complete(coded);
      close();
      throw coded;
    } finally {
      lock.unlock();
    }
  }
}
