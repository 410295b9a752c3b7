package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds a column's default.
final class ColumnSpecs {
  private final Context context;

  ColumnSpecs(Context context) {
    this.context = context;
  }

  /// Checks the expression. It is computed, and may fail, only when a row needs it.
  ColumnDefinition withDefault(ColumnDefinition column, Command.@Nullable DefaultValue written) {
    if (written == null || written.value() instanceof Expression.Null) {
      return column.withDefault(null);
    }
    // The text outlives the statement, and so cannot use its parameters.
    var parameters = context.parameters;
    context.parameters = List.of();
    var _ = context.views.takeCalls();
    Operand value = bindDefault(written.value());
    context.parameters = parameters;
    SqlType type = column.type().kind().isString() ? SqlType.TEXT : column.type();
    var _ = context.casts.assign(value, column.withType(type), Coercion.ASSIGNMENT);
    return column.withDefault(written.text(), context.views.takeCalls());
  }

  /// The column with another type, to which its default must convert by itself.
  ColumnDefinition retyped(ColumnDefinition column, SqlType type, int offset) {
    String text = column.defaultValue();
    if (text == null || type.equals(column.type())) {
      return column.withType(type);
    }
    Operand value = bindDefault(RowValues.orDefault(new Expression.Default(offset), column));
    SqlType from = value.isUnknown() ? column.type() : value.expr().type();
    if (!Coercion.ASSIGNMENT.allows(from, type)) {
      throw Errors.at(
          offset,
          SqlState.DATATYPE_MISMATCH,
          "default for column \"%s\" cannot be cast automatically to type %s",
          column.name(),
          type);
    }
    // A quoted literal was read as the old type, and stays that value.
    boolean needsCast = value.isUnknown() && !from.kind().isString();
    return column.withType(type).withDefault(needsCast ? text + "::" + from : text);
  }

  Expr defaultValue(ColumnDefinition column, int offset) {
    Operand value = bindDefault(RowValues.orDefault(new Expression.Default(offset), column));
    return context.casts.assign(value, column, Coercion.ASSIGNMENT);
  }

  private Operand bindDefault(Expression value) {
    return new ExpressionBinder(context, Scope.empty(context), Clause.DEFAULT).bind(value);
  }
}
