package io.sluice.engine;

import io.sluice.plan.Expr;
import java.time.ZoneId;
import java.util.List;

/// One connection's settings and statements. Outside a transaction each statement commits on its
/// own. Every failure is a [SluiceException].
public interface Session extends AutoCloseable {
  enum Status {
    IDLE,
    IN_TRANSACTION,
    /// An error has ended the transaction, which must now be rolled back.
    ABORTED
  }

  /// Runs one statement. One that writes has done so when this returns. Earlier results stay open,
  /// even past the end of their transaction.
  ///
  /// @param parameters the values of `$1` and so on, or of each `?` in turn. One of type `UNKNOWN`
  ///   is typed by its use, like a quoted literal.
  /// @param cancellation stops the statement, during this call or while its rows are fetched
  Result execute(String sql, List<Expr.Literal> parameters, Cancellation cancellation);

  default Result execute(String sql) {
    return execute(sql, List.of(), new Cancellation());
  }

  Status status();

  /// The time zone that its next statement will have.
  ZoneId zone();

  /// Closes its open results, rolls back its transaction, and drops its temporary tables.
  @Override
  void close();
}
