package io.sluice.sql;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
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
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.List;
import java.util.Optional;

/// The front end: SQL text in, a bound statement out.
public final class Sql {
  /// A statement as far as it is known without the values of its parameters.
  ///
  /// @param statement which must not be run; empty for one that has no parameters and gives no rows
  public record Outline(List<SqlType> parameterTypes, Optional<Statement> statement) {}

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
          return new StatementBinder(context).bind(parse(text));
        });
  }

  /// @param declared the types of the first parameters, with `unknown` for those to be inferred
  public static Outline outline(
      String text,
      List<SqlType> declared,
      Catalog catalog,
      FileCatalog files,
      FunctionCatalog functions,
      Ids ids) {
    return DeepStack.whenNeeded(
        () -> {
          Context context = new Context(text, List.of(), catalog, files, functions, ids);
          return new StatementBinder(context).outline(parse(text), declared);
        });
  }

  /// Reads a list of names with commas between them.
  public static List<String> names(String text) {
    return text.isBlank() ? List.of() : Parser.names(text, -1).stream().map(Name::text).toList();
  }

  /// How many values the statement's `$n` or `?` need. It looks only at tokens.
  public static int parameterCount(String text) {
    return new Tokens(text).countParameters();
  }

  private static Command parse(String text) {
    try {
      return Parser.statement(text);
    } catch (SluiceException error) {
      throw Secrets.redact(error, text);
    }
  }
}
