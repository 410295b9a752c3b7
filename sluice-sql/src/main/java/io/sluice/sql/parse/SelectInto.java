package io.sluice.sql.parse;

import static io.sluice.sql.parse.GrammarConstants.CLOSE;
import static io.sluice.sql.parse.GrammarConstants.INTO;
import static io.sluice.sql.parse.GrammarConstants.OPEN;
import static io.sluice.sql.parse.GrammarConstants.SELECT;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Carries the table of `SELECT ... INTO` out of the query, which makes it a `CREATE TABLE AS`.
abstract class SelectInto extends Refusals {
  private @Nullable Token queryStart;
  private Command.@Nullable NewRelation target;

  /// Says that the query that comes next is a statement of its own.
  final void allowInto() {
    queryStart = getToken(1);
  }

  /// The last token, `INTO`, must belong to the statement's first `SELECT` outside parentheses.
  final void checkInto() {
    int depth = 0;
    int clauses = 0;
    for (Token token = queryStart;
        token != null && !token.equals(getToken(0));
        token = token.next) {
      depth += token.kind == OPEN ? 1 : token.kind == CLOSE ? -1 : 0;
      clauses += depth == 0 && (token.kind == SELECT || token.kind == INTO) ? 1 : 0;
    }
    if (depth != 0 || clauses != 1) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "SELECT ... INTO is not allowed here")
          .at(offset(getToken(0)));
    }
  }

  final void noteInto(Command.NewRelation table) {
    target = table;
  }

  final Command queryCommand(Query query) {
    return target == null
        ? new Command.Run(query)
        : new Command.CreateTableAs(target, List.of(), query, true, null, null);
  }
}
