package io.sluice.sql;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.plan.DeepStack;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.FileCatalog;
import io.sluice.plan.catalog.PreparedQuery;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.sql.bind.BatchBinder;
import io.sluice.sql.bind.Context;
import io.sluice.sql.bind.PreparedBinder;
import io.sluice.sql.bind.StatementBinder;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.parse.Tokens;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Slots;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
    return bind(new Invocation(text, -1, parameters), null, catalog, files, functions, ids);
  }

  /// @param slots if given, the statement has their placeholders for its parameters
  public static Statement bind(
      Invocation invocation,
      @Nullable Slots slots,
      Catalog catalog,
      FileCatalog files,
      FunctionCatalog functions,
      Ids ids) {
    String text = invocation.text();
    int offset = invocation.executeOffset();
    return DeepStack.whenNeeded(
        () -> {
          Context context =
              new Context(
                  text,
                  slots == null ? invocation.parameters() : slots.parameters(),
                  slots,
                  catalog,
                  files,
                  functions,
                  ids);
          return new StatementBinder(context)
              .bind(offset < 0 ? parse(text) : new Command.Run(Parser.viewQuery(text, offset)));
        });
  }

  /// Binds an `INSERT` of one row for many rows of parameters, as [BatchBinder] says.
  public static Optional<Statement.Run> bindBatch(
      String text,
      List<SqlType> types,
      int firstRow,
      int rowCount,
      Catalog catalog,
      FileCatalog files,
      FunctionCatalog functions,
      Ids ids) {
    return DeepStack.whenNeeded(
        () ->
            new BatchBinder(
                    new Context(text, List.of(), null, catalog, files, functions, ids),
                    types,
                    firstRow,
                    rowCount)
                .bind(parse(text)));
  }

  /// Looks only at the first word, and so misses one that follows a comment.
  public static boolean isExecute(String text) {
    return text.stripLeading().regionMatches(true, 0, "execute", 0, "execute".length());
  }

  /// What an `EXECUTE` runs. Null unless there is such a statement, and each argument comes to a
  /// literal.
  public static @Nullable Invocation executed(
      String text,
      List<Expr.Literal> parameters,
      Function<String, Optional<PreparedQuery>> prepared,
      Catalog catalog,
      FileCatalog files,
      FunctionCatalog functions) {
    if (!(parse(text) instanceof Command.Execute execute)) {
      return null;
    }
    PreparedQuery query = prepared.apply(execute.name().text()).orElse(null);
    if (query == null) {
      return null;
    }
    List<Expr.Literal> values = new ArrayList<>();
    for (Expr argument :
        new PreparedBinder(
                new Context(text, parameters, null, catalog, files, functions, new Ids()))
            .arguments(execute, query)) {
      if (!(argument instanceof Expr.Literal value)) {
        return null;
      }
      values.add(value);
    }
    return new Invocation(query.text(), execute.name().offset(), values);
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
          Context context = new Context(text, List.of(), null, catalog, files, functions, ids);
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
