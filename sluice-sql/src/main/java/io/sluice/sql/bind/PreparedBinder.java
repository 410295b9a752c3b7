package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.PreparedQuery;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.TypeNames;
import java.util.List;
import java.util.stream.IntStream;

/// Binds `PREPARE` and `EXECUTE`.
public final class PreparedBinder {
  private final Context context;

  public PreparedBinder(Context context) {
    this.context = context;
  }

  Statement prepare(Command.Prepare prepare) {
    Name name = prepare.name();
    List<SqlType> declared =
        prepare.parameterTypes().stream()
            .map(type -> TypeNames.bare(TypeNames.resolve(type)))
            .toList();
    List<SqlType> types =
        context.inferParameters(
            declared, name.offset(), () -> new QueryBinder(context).bindTop(prepare.query()));
    return new Statement.Prepare(
        new Statement.Name(name.text(), name.offset()), new PreparedQuery(prepare.text(), types));
  }

  /// The query to bind, for which the context now has the arguments as its parameters.
  Query open(Command.Execute execute) {
    Name name = execute.name();
    PreparedQuery prepared =
        context
            .catalog
            .prepared(name.text())
            .orElseThrow(() -> PreparedQuery.missing(name.text()).at(name.offset()));
    context.parameters = arguments(execute, prepared);
    // The prepared text counts as written, not as growth.
    context.grow(-prepared.text().length(), name.offset());
    return Parser.viewQuery(context.nodeIds.notice(prepared.text()), name.offset());
  }

  /// Each is a literal if it can be.
  public List<Expr> arguments(Command.Execute execute, PreparedQuery prepared) {
    Name name = execute.name();
    List<SqlType> types = prepared.parameterTypes();
    // PostgreSQL ignores the arguments of a statement that takes none.
    if (!types.isEmpty() && execute.arguments().size() != types.size()) {
      throw Errors.at(
          name.offset(),
          SqlState.SYNTAX_ERROR,
          "wrong number of parameters for prepared statement \"%s\": it takes %s, not %s",
          name.text(),
          types.size(),
          execute.arguments().size());
    }
    return IntStream.range(0, types.size())
        .mapToObj(i -> argument(execute.arguments().get(i), types.get(i), i + 1))
        .toList();
  }

  private Expr argument(Expression written, SqlType type, int number) {
    int offset = written.offset();
    int subqueries = context.subqueries;
    int volatileCalls = context.volatileCalls;
    Operand value =
        new ExpressionBinder(context, Scope.empty(context), Clause.EXECUTE).bind(written);
    if (context.subqueries > subqueries || context.volatileCalls > volatileCalls) {
      throw Errors.unsupported(offset, "a subquery or a volatile function in an EXECUTE parameter");
    }
    Expr typed = context.casts.require(value, type, "parameter $" + number);
    return Errors.placing(offset, () -> context.casts.evaluate(typed))
        .map(Expr.class::cast)
        .orElse(typed);
  }
}
