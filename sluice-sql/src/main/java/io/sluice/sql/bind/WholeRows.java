package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.sql.syntax.CallClauses;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds `(a, b)`, `t` and `t.*` where a row is used up at once: as JSON, as text, as a key to
/// sort, compare or count by, or in `IS NULL`. No type holds a row, so it is taken field by field.
final class WholeRows {
  private static final String AS_JSON = "row as json";
  private static final String AS_KEY = "row as key";
  private static final String AS_TEXT = "row as text";
  private static final String AS_PRESENCE = "row as presence";
  private static final Set<String> FORMS = Set.of(AS_JSON, AS_KEY, AS_TEXT, AS_PRESENCE);

  private static final Set<String> JSON_MAKERS =
      Set.of(
          "to_json",
          "to_jsonb",
          "json_agg",
          "jsonb_agg",
          "json_object_agg",
          "jsonb_object_agg",
          "json_build_object",
          "jsonb_build_object",
          "json_build_array",
          "jsonb_build_array");

  /// @param witness a field that is NULL just when an outer join has left the whole row NULL
  private record Fields(List<String> names, List<Operand> values, @Nullable Expr witness) {}

  private final Context context;
  private final Scope scope;
  private final ExpressionBinder binder;

  WholeRows(Context context, Scope scope, ExpressionBinder binder) {
    this.context = context;
    this.scope = scope;
    this.binder = binder;
  }

  boolean isRow(Expression expression) {
    return expression instanceof Expression.Row || table(expression) != null;
  }

  /// The call, with each row among its arguments in the form that the function takes it in.
  Expression.Call rewrite(Expression.Call call) {
    List<Expression> arguments = call.arguments();
    String name = call.name().text();
    if (arguments.stream().noneMatch(this::isRow)) {
      return call;
    }
    if (name.equals("row_to_json") && arguments.size() == 1) {
      return with(call, "to_json", AS_JSON);
    }
    if (name.equals("count")) {
      return with(call, name, call.clauses().isDistinct() ? AS_KEY : AS_PRESENCE);
    }
    return JSON_MAKERS.contains(name) && !call.clauses().isDistinct()
        ? with(call, name.equals("json_agg") ? "json_agg of rows" : name, AS_JSON)
        : call;
  }

  /// What sorts and groups as the expression does.
  Expression asKey(Expression expression) {
    return inForm(AS_KEY, expression);
  }

  Expression asText(Expression expression) {
    return inForm(AS_TEXT, expression);
  }

  /// Whether one of the methods above made the call.
  boolean isForm(Expression.Call call) {
    return FORMS.contains(call.name().text())
        && call.arguments().size() == 1
        && isRow(call.arguments().getFirst());
  }

  Expr bindForm(Expression.Call call) {
    String form = call.name().text();
    int offset = call.offset();
    Fields fields = fields(call.arguments().getFirst(), form);
    if (form.equals(AS_PRESENCE)) {
      // Reading the fields keeps the count with their query.
      return fields.witness() == null ? Expr.TRUE : fields.witness();
    }
    List<Operand> arguments = new ArrayList<>();
    for (int i = 0; i < fields.values().size(); i++) {
      if (form.equals(AS_JSON)) {
        arguments.add(new Operand(new Expr.Literal(SqlType.TEXT, fields.names().get(i)), offset));
      } else if (form.equals(AS_KEY)) {
        Comparisons.requireOrder(fields.values().get(i).type(), offset);
      }
      arguments.add(fields.values().get(i));
    }
    Expr value = context.overloads.function(form, arguments, offset).call();
    return fields.witness() == null
        ? value
        : new Expr.Case(
            List.of(
                new Expr.When(
                    new Expr.IsNull(fields.witness()), new Expr.Literal(value.type(), null))),
            value);
  }

  /// Compares two tables' rows, in which NULL fields are equal. Null for other operands.
  @Nullable Expr compare(Expression.Infix infix) {
    if (table(infix.left()) == null
        || table(infix.right()) == null
        || Comparisons.ofSymbol(infix.symbol()).isEmpty()) {
      return null;
    }
    if (!types(infix.left()).equals(types(infix.right()))) {
      throw Errors.at(
          infix.offset(),
          SqlState.DATATYPE_MISMATCH,
          "cannot compare rows whose columns differ in number or type");
    }
    return context.operators.infix(
        infix.symbol(),
        binder.bindKey(infix.left()),
        binder.bindKey(infix.right()),
        infix.offset());
  }

  private List<String> types(Expression table) {
    return requireNonNull(columns(table)).stream().map(Operand::typeName).toList();
  }

  /// The columns, if the expression stands for a table.
  @Nullable List<Operand> columns(Expression expression) {
    Expression.Star table = table(expression);
    return table == null
        ? null
        : scope.expand(table).stream().map(use -> new Operand(use.ref(), use.offset())).toList();
  }

  private Fields fields(Expression row, String form) {
    if (row instanceof Expression.Row(List<Expression> written, int offset)) {
      if (written.isEmpty()) {
        throw Errors.unsupported(offset, "a row without fields");
      }
      List<Operand> values = new ArrayList<>();
      for (Expression field : written) {
        // ROW(t.*) spreads the table's columns out.
        values.addAll(
            field instanceof Expression.Star && isRow(field)
                ? requireNonNull(columns(field))
                : List.of(binder.bind(inForm(form, field))));
      }
      return new Fields(
          IntStream.rangeClosed(1, values.size()).mapToObj(i -> "f" + i).toList(), values, null);
    }
    List<Scope.Use> uses = scope.expand(requireNonNull(table(row)));
    if (uses.isEmpty()) {
      throw Errors.unsupported(row.offset(), "a row without fields");
    }
    return new Fields(
        uses.stream().map(use -> use.field().name()).toList(),
        uses.stream().map(use -> new Operand(use.ref(), use.offset())).toList(),
        context.outerRows.witness(uses, row.offset()));
  }

  private Expression.@Nullable Star table(Expression expression) {
    return switch (expression) {
      case Expression.Star star
          when !star.qualifier().isEmpty() && !scope.isSingleValue(star.qualifier()) ->
          star;
      case Expression.Reference(List<Name> parts)
          when parts.size() == 1 && scope.namesRow(parts.getFirst()) ->
          new Expression.Star(parts, expression.offset());
      default -> null;
    };
  }

  private Expression.Call with(Expression.Call call, String name, String form) {
    return new Expression.Call(
        new Name(name, true, call.offset()),
        call.arguments().stream().map(argument -> inForm(form, argument)).toList(),
        call.clauses());
  }

  private Expression inForm(String form, Expression expression) {
    return isRow(expression)
        ? new Expression.Call(
            new Name(form, true, expression.offset()), List.of(expression), CallClauses.NONE)
        : expression;
  }
}
