package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.sequence.CurrentValues;
import io.sluice.engine.settings.Settings;
import io.sluice.engine.user.SessionUser;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.PreparedQuery;
import io.sluice.plan.catalog.RejectedRow;
import io.sluice.plan.catalog.Schemas;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// What outlasts a session's statements: its settings, its open transaction, and its prepared
/// statements. Thread-safe; no method waits while it holds the monitor.
final class SessionState {
  /// @param kept what a commit leaves
  /// @param current with what lasts only until the transaction's end
  record Layers(Settings kept, Settings current) {
    static Layers of(Settings kept) {
      return new Layers(kept, kept.withDefaultModes());
    }
  }

  /// What a statement starts from.
  record Standing(Settings settings, @Nullable TransactionBlock block) {}

  private final CurrentValues currentValues = new CurrentValues();
  private final Database database;
  private final int id;
  private final SessionUser user;
  private final boolean isRemote;
  private final String temporarySchema;
  private final Map<String, PreparedQuery> prepared = new ConcurrentHashMap<>();
  private final Settings initial;
  private Layers settings;
  private long endedTransactions;
  private volatile List<RejectedRow> rejectedRows = List.of();
  private @Nullable TransactionBlock block;

  SessionState(Database database, int sessionId, Client client) {
    id = sessionId;
    user = new SessionUser(database.catalog()::access, client.userId());
    isRemote = client.remote() != null;
    Settings given = database.defaults();
    for (Map.Entry<String, String> option : client.settings().entrySet()) {
      given =
          user.assign(
              given,
              new Statement.Name(option.getKey(), -1),
              before -> before.withDefaults(Map.ofEntries(option)));
    }
    this.database = database;
    // With these in place, a statement seldom needs a copy of the settings.
    initial = user.shownIn(withDatabaseLimit(given));
    settings = Layers.of(initial);

    temporarySchema = Schemas.temporary(sessionId);
  }

  int id() {
    return id;
  }

  SessionUser user() {
    return user;
  }

  CurrentValues currentValues() {
    return currentValues;
  }

  String temporarySchema() {
    return temporarySchema;
  }

  Map<String, PreparedQuery> prepared() {
    return prepared;
  }

  synchronized Standing standing() {
    return new Standing(user.shownIn(withDatabaseLimit(settings.current())), block);
  }

  synchronized Session.Status status() {
    if (block == null || block.isImplicit) {
      return Session.Status.IDLE;
    }
    return block.isAborted ? Session.Status.ABORTED : Session.Status.IN_TRANSACTION;
  }

  /// Outside a transaction, a local value is only checked.
  synchronized void configure(List<Statement.Assignment> assignments, boolean isLocal) {
    Settings kept = settings.kept();
    Settings current = settings.current();
    boolean setsLimit = false;
    for (Statement.Assignment assignment : assignments) {
      current = user.assign(current, assignment.setting(), before -> before.with(assignment));
      kept = isLocal ? kept : kept.with(assignment);
      setsLimit |= current.named(assignment.setting()).equals(Settings.MEMORY_LIMIT);
    }
    if (block != null) {
      requireModesMayChange(block, current);
    }
    if (block != null || !isLocal) {
      if (setsLimit) {
        database.limitMemory(
            current.get(Settings.MEMORY_LIMIT), current.get(Settings.TEMP_DIRECTORY));
      }
      settings = block == null ? Layers.of(kept) : new Layers(kept, current);
    }
  }

  /// Leaves the transaction's modes, and the limit that all sessions share.
  synchronized void resetAll() {
    Settings kept = initial.with(Settings.MEMORY_LIMIT, settings.kept().get(Settings.MEMORY_LIMIT));
    Settings current =
        kept.with(Settings.MEMORY_LIMIT, settings.current().get(Settings.MEMORY_LIMIT));
    settings =
        block == null ? Layers.of(kept) : new Layers(kept, current.withModesOf(settings.current()));
  }

  /// Inside a transaction it only sets the modes.
  synchronized void begin(List<Statement.Assignment> modes, long nowMicros) {
    if (block == null) {
      // A mode that is refused leaves no transaction open.
      configure(modes, true);
      settings = Layers.of(withDatabaseLimit(settings.kept()));
      block = new TransactionBlock(database.catalog().begin(), nowMicros, settings);
    }
    block.isImplicit = false;
    configure(modes, true);
  }

  synchronized void beginImplicitly(long nowMicros) {
    if (block == null) {
      begin(List.of(), nowMicros);
      requireNonNull(block).isImplicit = true;
    }
  }

  synchronized boolean isInBlock() {
    return block != null;
  }

  synchronized boolean isInImplicitBlock() {
    return block != null && block.isImplicit;
  }

  synchronized void abort() {
    if (block != null) {
      block.isAborted = true;
    }
  }

  synchronized long endedTransactions() {
    return endedTransactions;
  }

  /// Ends the transaction, if one is open. False if it was rolled back.
  boolean end(Statement.End end, long nowMicros, Runnable checkCancelled) {
    TransactionBlock ending;
    Settings modes;
    synchronized (this) {
      ending = end.chains() ? requireBlock("AND CHAIN") : block;
      modes = settings.current();
      endedTransactions += block == null ? 0 : 1;
      block = null;
    }
    if (ending == null) {
      return end.commits();
    }
    boolean isCommitted = false;
    try {
      if (end.commits() && !ending.isAborted) {
        ending.transaction.commit(checkCancelled, () -> {});
        isCommitted = true;
      }
    } finally {
      ending.transaction.rollBack();
      synchronized (this) {
        restore(isCommitted ? Layers.of(settings.kept()) : ending.settingsAtStart);
      }
    }
    if (end.chains()) {
      chain(modes, nowMicros);
    }
    return isCommitted;
  }

  synchronized void savepoint(Statement.Name name) {
    TransactionBlock open = requireBlock("SAVEPOINT");
    open.savepoints.add(
        new TransactionBlock.Savepoint(name.text(), open.transaction.mark(), settings));
  }

  synchronized void release(Statement.Name name) {
    TransactionBlock open = requireBlock("RELEASE SAVEPOINT");
    var _ = open.unwindTo(name);
    open.savepoints.removeLast();
  }

  synchronized void rollBackTo(Statement.Name name) {
    TransactionBlock open = requireBlock("ROLLBACK TO SAVEPOINT");
    TransactionBlock.Savepoint savepoint = open.unwindTo(name);
    open.transaction.rollBackTo(savepoint.mark());
    open.isAborted = false;
    restore(savepoint.settings());
  }

  private synchronized void chain(Settings modes, long nowMicros) {
    begin(List.of(), nowMicros);
    settings = new Layers(settings.kept(), settings.current().withModesOf(modes));
  }

  private void restore(Layers earlier) {
    long limit = earlier.current().get(Settings.MEMORY_LIMIT);
    if (limit != settings.current().get(Settings.MEMORY_LIMIT)) {
      try {
        database.limitMemory(limit, earlier.current().get(Settings.TEMP_DIRECTORY));
      } catch (SluiceException _) {
        // A rollback cannot fail, so the tables stay where they are.
        database.memory().setLimitBytes(limit);
      }
    }
    settings = earlier;
  }

  private Settings withDatabaseLimit(Settings own) {
    return own.with(Settings.MEMORY_LIMIT, database.memory().limitBytes());
  }

  private void requireModesMayChange(TransactionBlock open, Settings next) {
    Settings now = settings.current();
    boolean isChanged =
        !now.get(Settings.TRANSACTION_ISOLATION).equals(next.get(Settings.TRANSACTION_ISOLATION))
            || (now.get(Settings.TRANSACTION_READ_ONLY)
                && !next.get(Settings.TRANSACTION_READ_ONLY));
    if (isChanged && (open.transaction.hasRead() || !open.savepoints.isEmpty())) {
      throw new SluiceException(
          SqlState.ACTIVE_SQL_TRANSACTION,
          "the isolation level and READ WRITE must be set before any query or savepoint");
    }
  }

  private TransactionBlock requireBlock(String command) {
    if (block == null || block.isImplicit) {
      throw new SluiceException(
          SqlState.NO_ACTIVE_SQL_TRANSACTION, command + " can only be used in transaction blocks");
    }
    return block;
  }

  /// Of the last statement that could leave any out.
  List<RejectedRow> rejectedRows() {
    return rejectedRows;
  }

  void setRejectedRows(List<RejectedRow> rows) {
    rejectedRows = rows;
  }

  boolean isRemote() {
    return isRemote;
  }
}
