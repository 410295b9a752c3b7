package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SessionClock;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.activity.LoggedQuery;
import io.sluice.engine.catalog.Change;
import io.sluice.engine.catalog.Snapshot;
import io.sluice.engine.catalog.Transaction;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Roster;
import io.sluice.engine.node.RunningQuery;
import io.sluice.engine.sequence.CurrentValues;
import io.sluice.engine.sequence.SequenceKernels;
import io.sluice.engine.settings.Settings;
import io.sluice.exchange.task.Caller;
import io.sluice.exec.function.Builtins;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.query.ResultCursor;
import io.sluice.plan.DeepStack;
import io.sluice.plan.Ids;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What one statement holds from its start until its result is closed: a timer, and perhaps a
/// snapshot, a transaction of its own and a running query. Any thread may close it; that stops the
/// statement, and waits for the call that is using it.
final class StatementScope {
  /// How long a statement goes on trying after it has first lost a node.
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);

  private static final long RETRY_MILLIS = 50;

  private final Database database;
  private final Settings settings;
  private final @Nullable TransactionBlock block;
  private final SessionClock clock;
  private final Ids ids = new Ids();
  private final Guesses guesses = new Guesses();
  private final Map<FunctionId, Kernel> supplied = new HashMap<>();
  private final List<Runnable> closers = new ArrayList<>(0);
  private final ColumnOrigins origins = new ColumnOrigins();
  private final long startNanos = System.nanoTime();
  private final StopSignal stop;
  private final Consumer<StatementScope> onClose;
  private final Cancellation cancellation;
  private final LoggedQuery logged;
  private final ReentrantLock lock = new ReentrantLock();

  private boolean hasCommitted;
  private Predicate<SluiceException> sparesTransaction = _ -> false;

  /// Whether it has done something that running it again would do twice.
  private boolean hasTakenEffect;

  private @Nullable Roster roster;

  private Transaction transaction;
  private @Nullable Snapshot snapshot;
  private @Nullable RunningQuery query;
  private Admission.@Nullable Ticket ticket;
  private @Nullable SequenceKernels sequences;
  private boolean isClosed;
  private @Nullable ResultCursor cursor;

  StatementScope(
      Database database,
      SessionState.Standing standing,
      Cancellation cancellation,
      Consumer<StatementScope> onClose) {
    this.database = database;
    settings = standing.settings();
    block = standing.block();
    this.onClose = onClose;
    this.cancellation = cancellation;
    long now = nowMicros();
    logged = new LoggedQuery(now, startNanos);
    clock =
        new SessionClock(
            block == null ? now : block.startMicros, now, settings.get(Settings.TIME_ZONE).zone());
    transaction = block == null ? database.catalog().begin() : block.transaction;
    stop =
        new StopSignal(
            database, settings.get(Settings.STATEMENT_TIMEOUT), cancellation, logged::cancelling);
  }

  static long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  Settings settings() {
    return settings;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  LoggedQuery logged() {
    return logged;
  }

  Snapshot snapshot() {
    if (snapshot == null) {
      snapshot = transaction.snapshot();
    }
    return snapshot;
  }

  Roster roster() {
    if (roster == null) {
      roster = database.cluster().roster();
    }
    return roster;
  }

  Transaction transaction() {
    return transaction;
  }

  /// For a statement on its own: lets go of its snapshot, and of whatever it has not committed.
  void renewTransaction() {
    release();
    transaction = database.catalog().begin();
  }

  boolean isInAbortedBlock() {
    return block != null && block.isAborted;
  }

  /// Keeps such failures from aborting the transaction.
  void spareTransaction(Predicate<SluiceException> failures) {
    sparesTransaction = failures;
  }

  void requireWritable(String command) {
    if (database.isReadOnly()) {
      throw new SluiceException(
          SqlState.READ_ONLY_SQL_TRANSACTION,
          "cannot execute %s in a database that is open read-only".formatted(command));
    }
    if (settings.get(Settings.TRANSACTION_READ_ONLY)) {
      throw new SluiceException(
          SqlState.READ_ONLY_SQL_TRANSACTION,
          "cannot execute %s in a read-only transaction".formatted(command));
    }
  }

  /// Hands the statement's change to its transaction.
  void apply(Change change) {
    transaction.apply(snapshot(), change);
    hasTakenEffect |= block != null;
  }

  /// Commits, unless the statement is part of a larger transaction.
  ///
  /// @param placeFiles runs only if nothing else can fail
  void complete(Runnable placeFiles) {
    // The commit may wait for a claim whose holder is in the queue.
    noteWorking(false);
    if (block == null) {
      transaction.commit(
          this::throwIfCancelled,
          () -> {
            stop.passPointOfNoReturn();
            placeFiles.run();
          });
      hasCommitted = true;
    } else {
      placeFiles.run();
    }
    hasTakenEffect = true;
    // A statement that has done its work must not report a timeout while its rows are fetched.
    stop.stopTimer();
  }

  SessionClock clock() {
    return clock;
  }

  FunctionCatalog functions() {
    return new Builtins(clock.zone(), database.cluster().javaKernels());
  }

  Guesses guesses() {
    return guesses;
  }

  Ids ids() {
    return ids;
  }

  long elapsedNanos() {
    return System.nanoTime() - startNanos;
  }

  void throwIfCancelled() {
    stop.throwIfRaised();
  }

  /// Runs the statement. The scope stays open only for a result that streams.
  <T> T run(Supplier<T> statement) {
    T result = DeepStack.whenNeeded(() -> guarded(() -> untilNoConflict(statement)));
    if (!(result instanceof StreamingResult || result instanceof CopiedResult)) {
      logged.addRows(result instanceof Result done ? done.rowsWritten() : 0);
      logged.succeed();
      close();
    }
    return result;
  }

  /// A statement on its own that loses a race at its commit has had no effect, and so runs again.
  /// So does one that loses a node before it has had any, in a cluster that can do without that
  /// node, and one that has guessed too narrow a type for a file's column.
  private <T> T untilNoConflict(Supplier<T> statement) {
    long firstLossNanos = -1;
    while (true) {
      try {
        return statement.get();
      } catch (SluiceException failure) {
        if (!hasTakenEffect && guesses.learnFrom(failure)) {
          release();
          transaction = block == null ? database.catalog().begin() : transaction;
          continue;
        }
        if (mayRunWithoutNode(failure)) {
          firstLossNanos = firstLossNanos < 0 ? elapsedNanos() : firstLossNanos;
          if (elapsedNanos() - firstLossNanos < PATIENCE_NANOS) {
            pauseAndRenew();
            continue;
          }
        }
        Optional<Set<RelationName>> contested = transaction.contested();
        if (block != null || contested.isEmpty()) {
          throw guesses.explain(failure);
        }
        release();
        throwIfCancelled();
        transaction = database.catalog().beginWithClaim(contested.get(), this::throwIfCancelled);
      }
    }
  }

  /// `COMMIT` ends its transaction whatever happens, and so has nothing to run again.
  private boolean mayRunWithoutNode(SluiceException failure) {
    return failure.state() == SqlState.CONNECTION_FAILURE
        && database.cluster().members().isElastic()
        && !hasTakenEffect
        && (block == null || block.transaction.isOpen());
  }

  private void pauseAndRenew() {
    release();

    try {
      Thread.sleep(RETRY_MILLIS);
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    }
    throwIfCancelled();
    if (block == null) {
      transaction = database.catalog().begin();
    }
    database.catchUp(transaction);
  }

  /// Waits for the next query's turn, which lasts until it has finished.
  void awaitMemory(long bufferBytes) {
    if (ticket == null) {
      logged.setQueued(true);
      ticket = database.admission().enter(bufferBytes, this::throwIfCancelled);
      logged.setQueued(false);
    }
  }

  SequenceKernels sequences(CurrentValues current) {
    if (sequences == null) {
      sequences =
          new SequenceKernels(
              database.counters(), current, snapshot().relations().values(), this::requireWritable);
    }
    return sequences;
  }

  void supply(FunctionId function, Kernel kernel) {
    supplied.put(function, kernel);
  }

  /// Runs the action, which must not fail, once the statement's query has ended for good.
  void atClose(Runnable closer) {
    closers.add(closer);
  }

  ColumnOrigins origins() {
    return origins;
  }

  RunningQuery own(RunningQuery started) {
    if (sequences != null) {
      supplied.putAll(sequences.kernels());
    }
    if (!supplied.isEmpty()) {
      started.provide(Map.copyOf(supplied));
    }
    query = started;
    logged.started(started);
    stop.whenRaised(started::abort);
    return started;
  }

  /// The query's next chunk, or null at its end.
  @Nullable Chunk fetch() {
    return this.<@Nullable Chunk>guarded(this::nextChunk);
  }

  /// The same, from inside [#run].
  @Nullable Chunk nextChunk() {
    cursor = requireNonNull(query).result();
    return cursor.next();
  }

  boolean hasChunk() {
    lock.lock();
    try {
      return cursor != null && !stop.isRaised() && cursor.hasChunk();
    } finally {
      lock.unlock();
    }
  }

  /// Ends the query, and returns what it used on each node.
  List<Message.Usage> finishQuery() {
    RunningQuery running = query;
    query = null;
    try (Admission.Ticket _ = ticket) {
      ticket = null;
      if (cursor != null) {
        cursor.close();
        cursor = null;
      }
      List<Message.Usage> usages = running == null ? List.of() : running.finish();
      logged.finished(usages);
      return usages;
    }
  }

  void close() {
    if (!stop.raise(SluiceException.statementClosed())) {
      logged.fail(stop.reason());
    }
    lock.lock();
    try {
      isClosed = true;
      stop.stopTimer();
      release();
    } finally {
      closers.forEach(Runnable::run);
      closers.clear();
      lock.unlock();
      onClose.accept(this);
    }
  }

  private void release() {
    try (Snapshot _ = snapshot) {
      // Its tasks may ask for the snapshot until they have ended.
      finishQuery();
    } finally {
      snapshot = null;
      sequences = null;
      roster = null;
      supplied.clear();
      if (block == null) {
        transaction.rollBack();
      }
    }
  }

  /// Any failure closes the scope, aborts the transaction, and reaches the user with a SQLSTATE.
  private <T extends @Nullable Object> T guarded(Supplier<T> action) {
    lock.lock();
    try {
      throwIfCancelled();
      noteWorking(true);
      return action.get();
    } catch (DeepStack.Needed restart) {
      throw restart;
    } catch (RuntimeException | Error failure) {
      SluiceException coded = SluiceException.from(failure);
      if (hasCommitted) {
        coded = coded.hint("The statement's changes have been committed.");
      }
      stop.raise(coded);
      if (block != null && !isClosed && (hasTakenEffect || !sparesTransaction.test(coded))) {
        block.isAborted = true;
      }
      close();
      throw coded;
    } finally {
      noteWorking(false);
      lock.unlock();
    }
  }

  private void noteWorking(boolean isWorking) {
    if (ticket != null) {
      ticket.setWorking(isWorking);
    }
  }
}
