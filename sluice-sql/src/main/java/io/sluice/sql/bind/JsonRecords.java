package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Binds `json_to_record`, `json_to_recordset` and their `jsonb` twins, whose columns the `FROM`
/// item defines. Each column is the object's member of that name, read as its type.
final class JsonRecords {
  private static final Set<String> NAMES =
      Set.of("json_to_record", "json_to_recordset", "jsonb_to_record", "jsonb_to_recordset");

  private final Context context;
  private final int offset;

  JsonRecords(Context context, int offset) {
    this.context = context;
    this.offset = offset;
  }

  Rows bind(FromItem.Defined item, Scope lateral) {
    if (item.source().calls().size() != 1
        || item.source().hasOrdinality()
        || !(item.source().calls().getFirst() instanceof Expression.Call call)
        || !NAMES.contains(call.name().text())) {
      throw Errors.unsupported(offset, "a column definition list for this function");
    }
    CallBinder.rejectAggregateClauses(call);
    String name = call.name().text();
    SqlType type = name.startsWith("jsonb") ? SqlType.JSONB : SqlType.JSON;
    List<Operand> arguments =
        new ExpressionBinder(context, lateral.with(List.of(), Map.of()), Clause.FUNCTION_IN_FROM)
            .bindAll(call.arguments());
    if (arguments.size() != 1 || !Coercion.IMPLICIT.allows(arguments.getFirst().type(), type)) {
      throw Errors.at(
          offset,
          SqlState.UNDEFINED_FUNCTION,
          "function %s takes one value of type %s",
          name,
          type);
    }
    Expr json = convert(context.casts.convert(arguments.getFirst(), type), SqlType.JSON);
    Plan plan = Rows.single().plan();
    if (name.endsWith("set")) {
      SetCalls sets = new SetCalls(context);
      Expr elements = SetCalls.call(context, "json_array_elements", List.of(operand(json)), offset);
      plan = sets.expand(plan, List.of(elements));
      json = sets.read(elements);
    }
    Projection record = new Projection(context, plan);
    Expr object =
        record
            .append(
                context.overloads.function("json record", List.of(operand(json)), offset).call(),
                name)
            .ref();
    List<String> names = Name.texts(item.columns());
    List<Expr> values = new ArrayList<>();
    for (String column : names) {
      if (names.indexOf(column) < values.size()) {
        throw Errors.at(
            offset,
            SqlState.DUPLICATE_COLUMN,
            "column name \"%s\" specified more than once",
            column);
      }
      values.add(member(object, column, TypeNames.resolve(item.types().get(values.size()))));
    }
    plan = Projection.of(context, record.build(), values, names);
    return Rows.named(
        plan, item.alias() == null ? name : item.alias().text(), names, plan.output());
  }

  private Expr member(Expr object, String name, SqlType type) {
    if (type.kind() == TypeKind.ARRAY) {
      throw Errors.unsupported(offset, "an array column for a JSON record");
    }
    List<Operand> operands =
        List.of(operand(object), operand(new Expr.Literal(SqlType.TEXT, name)));
    Expr text = context.overloads.operator("->>", operands, offset).call();
    if (type.kind() != TypeKind.JSON && type.kind() != TypeKind.JSONB) {
      return convert(text, type);
    }
    return new Expr.Case(
        List.of(new Expr.When(new Expr.IsNull(text), new Expr.Literal(type, null))),
        convert(context.overloads.operator("->", operands, offset).call(), type));
  }

  private Expr convert(Expr value, SqlType type) {
    return context.casts.convert(operand(value), type);
  }

  private Operand operand(Expr value) {
    return new Operand(value, offset);
  }
}
