package io.sluice.sql;

import io.sluice.plan.DeepStack;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.FileCatalog;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.sql.bind.Context;
import io.sluice.sql.bind.StatementBinder;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.parse.Tokens;
import java.util.List;

/// The front end: SQL text in, a bound statement out.
public final class Sql {
  private Sql() {}

  /// Binds one statement, which may end in a semicolon. An error has its offset in the text.
  ///
  /// @param parameters the values of `$n` or `?`. One of type `unknown` has a string or NULL, and
  ///   takes its type from where it stands, as a quoted literal does.
  public static Statement bind(
      String text,
      List<Expr.Literal> parameters,
      Catalog catalog,
      FileCatalog files,
      FunctionCatalog functions,
      Ids ids) {
    return DeepStack.whenNeeded(
        () -> {
          Context context = new Context(text, parameters, catalog, files, functions, ids);
          return new StatementBinder(context).bind(Parser.statement(text));
        });
  }

  /// How many values the statement's `$n` or `?` need. It looks only at tokens.
  public static int parameterCount(String text) {
    return new Tokens(text).countParameters();
  }
}
