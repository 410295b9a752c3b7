package io.sluice.engine;

import io.sluice.plan.Expr;
import java.util.List;

/// One connection's settings and statements. Each statement commits on its own, and every failure
/// is a [SluiceException].
public interface Session extends AutoCloseable {
  /// Runs one statement. One that writes has committed when this returns. Earlier results stay
  /// open.
  ///
  /// @param parameters the values of `$1` and so on, or of each `?` in turn. One of type `UNKNOWN`
  ///   is typed by its use, like a quoted literal.
  /// @param cancellation stops the statement, during this call or while its rows are fetched
  Result execute(String sql, List<Expr.Literal> parameters, Cancellation cancellation);

  default Result execute(String sql) {
    return execute(sql, List.of(), new Cancellation());
  }

  /// Closes its open results too.
  @Override
  void close();
}
