package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.TypeOid;
import io.sluice.plan.Expr;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Operand;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds what is particular to the catalog's arrays: an `int2vector` or `oidvector` counts from 0,
/// and `_pg_expandarray` gives each element as a record of itself and its position.
final class CatalogArrays {
  static final String EXPAND = "information_schema._pg_expandarray";

  private static final Set<String> GIVE_SUBSCRIPT =
      Set.of("array_lower", "array_upper", "array_position");
  private static final List<String> FIELDS = List.of("x", "n");

  private final Context context;

  CatalogArrays(Context context) {
    this.context = context;
  }

  /// The position, counted from 1, that a subscript of the array means.
  Expr position(Expr array, Expr subscript, int offset) {
    return array.type().isVector() ? plus(subscript, 1, offset) : subscript;
  }

  /// The call of a function, which knows only arrays that count from 1.
  Expr adjusted(String function, List<Operand> arguments, Expr call, int offset) {
    return GIVE_SUBSCRIPT.contains(function) && arguments.getFirst().type().isVector()
        ? plus(call, -1, offset)
        : call;
  }

  /// A marked set, or null if the call is none of these.
  @Nullable Expr set(String function, List<Operand> arguments, int offset) {
    if (function.equals(EXPAND)) {
      SessionFunctions.check(
          arguments.size() == 1 && arguments.getFirst().kind() == TypeKind.ARRAY,
          function,
          arguments,
          offset);
      return SetCalls.call(
          context,
          "unnest",
          List.of(
              new Operand(
                  context.overloads.function("numbered elements", arguments, offset).call(),
                  offset)),
          offset);
    }
    if (function.equals("generate_subscripts")
        && arguments.size() == 2
        && arguments.getFirst().type().isVector()) {
      Operand last =
          new Operand(new ScalarCallBinder(context).call("array_upper", arguments, offset), offset);
      return SetCalls.call(context, "generate_series", List.of(integer(0, offset), last), offset);
    }
    return null;
  }

  Expr field(Operand record, Name field) {
    int offset = field.offset();
    if (record.kind() != TypeKind.RECORD) {
      throw Errors.at(
          offset,
          SqlState.WRONG_OBJECT_TYPE,
          "column notation .%s applied to type %s, which is not a composite type",
          field.text(),
          record.typeName());
    }
    int index = FIELDS.indexOf(field.text());
    if (index < 0) {
      throw Errors.at(
          offset,
          SqlState.UNDEFINED_COLUMN,
          "could not identify column \"%s\" in record data type",
          field.text());
    }
    Expr text =
        context
            .overloads
            .function(
                index == 0 ? "element of record" : "position of record", List.of(record), offset)
            .call();
    return context.casts.convert(
        record.with(text),
        index == 0 ? TypeOid.typeOf(record.type().scale()).orElseThrow() : SqlType.INTEGER);
  }

  private Expr plus(Expr value, int step, int offset) {
    return context.operators.infix("+", new Operand(value, offset), integer(step, offset), offset);
  }

  private static Operand integer(long value, int offset) {
    return new Operand(new Expr.Literal(SqlType.INTEGER, value), offset);
  }
}
