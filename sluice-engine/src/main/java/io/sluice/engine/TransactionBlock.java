package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.catalog.Transaction;
import io.sluice.plan.Statement;
import java.util.ArrayList;
import java.util.List;

/// A transaction that `BEGIN` has opened. Its [SessionState] guards its savepoints.
final class TransactionBlock {
  /// @param settings as they were when it was set
  record Savepoint(String name, Transaction.Mark mark, SessionState.Layers settings) {}

  final Transaction transaction;
  final long startMicros;
  final SessionState.Layers settingsAtStart;

  /// Oldest first. Names may repeat.
  final List<Savepoint> savepoints = new ArrayList<>();

  volatile boolean isAborted;

  /// Whether it only groups statements that a client sent together.
  boolean isImplicit;

  TransactionBlock(Transaction transaction, long startMicros, SessionState.Layers settingsAtStart) {
    this.transaction = transaction;
    this.startMicros = startMicros;
    this.settingsAtStart = settingsAtStart;
  }

  /// Forgets the savepoints after the newest of that name, which is then the last.
  Savepoint unwindTo(Statement.Name name) {
    for (int i = savepoints.size() - 1; i >= 0; i--) {
      if (savepoints.get(i).name().equals(name.text())) {
        savepoints.subList(i + 1, savepoints.size()).clear();
        return savepoints.getLast();
      }
    }
    throw new SluiceException(
            SqlState.INVALID_SAVEPOINT_SPECIFICATION,
            "savepoint \"%s\" does not exist".formatted(name.text()))
        .at(name.offset());
  }
}
