package io.sluice.engine;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/// One connection's settings and statements. Outside a transaction each statement commits on its
/// own. Every failure is a `SluiceException`.
public interface Session extends AutoCloseable {
  enum Status {
    IDLE,
    IN_TRANSACTION,
    /// An error has ended the transaction, which must now be rolled back.
    ABORTED
  }

  /// What `pg_backend_pid` gives. No other open session has it.
  int id();

  /// Runs one statement. One that writes has done so when this returns. Earlier results stay open,
  /// even past the end of their transaction.
  ///
  /// @param parameters the values of `$1` and so on, or of each `?` in turn. One of type `UNKNOWN`
  ///   is typed by its use, like a quoted literal.
  /// @param cancellation stops the statement, during this call or while its rows are fetched
  Result execute(String sql, List<Expr.Literal> parameters, Cancellation cancellation);

  /// Runs an `INSERT` of one row for each row of parameters, all as one statement, and each with a
  /// count of one. Empty, with nothing done, for a statement that must run once for each. A failure
  /// that is [a row's fault][ParameterRows#isFaultOfRow] leaves the transaction as it was, so that
  /// the caller can look for the row.
  Optional<Result> insertAll(String sql, ParameterRows rows, Cancellation cancellation);

  default Result execute(String sql) {
    return execute(sql, List.of(), new Cancellation());
  }

  /// How far its latest statement has come, from 0 to 1. It is 0 while no plan runs. Any thread may
  /// ask.
  double progress();

  /// Raises what binding the statement would.
  ///
  /// @param declared the types of the first parameters, with `UNKNOWN` for those to be inferred
  Description describe(String sql, List<SqlType> declared);

  /// Makes the statements that follow one transaction, unless one is open. `BEGIN` turns it into an
  /// ordinary one; until then the status stays [Status#IDLE].
  void beginImplicitly();

  /// Ends a transaction that is still implicit, with a commit unless it has failed.
  void endImplicitly(Cancellation cancellation);

  /// Fails the open transaction, if there is one, for an error outside its statements.
  void abort();

  /// A setting's value, as `SHOW` prints it.
  String setting(String name);

  /// Changes whenever a transaction ends that `BEGIN` or [#beginImplicitly] opened.
  long endedTransactions();

  Status status();

  /// Whether a transaction is open, be it an implicit one.
  boolean isInTransaction();

  /// The time zone that its next statement will have.
  ZoneId zone();

  /// Whether it has been closed, perhaps by `pg_terminate_backend`.
  boolean isClosed();

  /// Closes its open results, rolls back its transaction, and drops its temporary tables.
  @Override
  void close();
}
