package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SetCall;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.system.SystemFunction;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Turns calls of set-returning functions into [Plan.Expand]s.
///
/// Such a call stays in its expression, under a mark, until the query knows at which step it runs:
/// before grouping if it is a key, and otherwise as late as it can.
final class SetCalls {
  private static final FunctionId MARK = new FunctionId("set value", List.of());

  /// Functions that are `unnest` of another.
  private static final Map<String, String> ARRAY_FORMS =
      Map.of("regexp_split_to_table", "regexp_split_to_array");

  private final Context context;
  private final Map<Expr, Column> columns = new HashMap<>();

  /// Calls with volatile arguments, which differ even when they look alike.
  private final IdentityHashMap<Expr, Column> volatileColumns = new IdentityHashMap<>();

  SetCalls(Context context) {
    this.context = context;
  }

  static boolean mayBeSet(Context context, String name) {
    return ARRAY_FORMS.containsKey(name)
        || name.equals(CatalogArrays.EXPAND)
        || isSystemSet(name)
        || context.functions.overloads(name).stream()
            .anyMatch(overload -> overload.kind() == FunctionKind.SET);
  }

  /// The call, which is marked if the overload that fits returns a set.
  static Expr call(Context context, String name, List<Operand> arguments, int offset) {
    Expr ofCatalog =
        isSystemSet(name)
            ? new SystemCalls(context).call(name, arguments, offset)
            : new CatalogArrays(context).set(name, arguments, offset);
    if (ofCatalog != null) {
      return ofCatalog;
    }
    String arrayForm = ARRAY_FORMS.get(name);
    if (arrayForm != null) {
      return call(
          context,
          "unnest",
          List.of(new Operand(call(context, arrayForm, arguments, offset), offset)),
          offset);
    }
    Overloads.Match match = context.overloads.function(name, arguments, offset);
    // A volatile mark keeps the call from being folded.
    return match.signature().kind() == FunctionKind.SET
        ? new Expr.Call(
            MARK, List.of(match.call()), match.type(), Volatility.VOLATILE, new Position(offset))
        : match.call();
  }

  private static boolean isSystemSet(String name) {
    List<SystemFunction> overloads = SystemFunction.named(name);
    return !overloads.isEmpty() && overloads.getFirst().signature().kind() == FunctionKind.SET;
  }

  /// The set of the numbers from 1 to a `bigint`.
  static Expr countTo(Context context, Expr last, int offset) {
    Operand one = new Operand(new Expr.Literal(SqlType.BIGINT, 1L), offset);
    return call(context, "generate_series", List.of(one, one.with(last)), offset);
  }

  static boolean isSet(Expr expr) {
    return expr instanceof Expr.Call call && call.function().equals(MARK);
  }

  static boolean occurIn(Expr expr) {
    return Exprs.anyMatch(expr, SetCalls::isSet);
  }

  /// Runs the sets in the values side by side, those inside others' arguments first.
  Plan expand(Plan input, List<Expr> values) {
    List<List<Expr.Call>> levels = new ArrayList<>();
    values.forEach(value -> collect(value, levels));
    Plan plan = input;
    for (List<Expr.Call> level : levels) {
      plan = expandLevel(plan, level, null);
    }
    return plan;
  }

  /// @param sets marked calls, all of whose inner sets have been expanded
  Plan.Expand expandLevel(Plan input, List<? extends Expr> sets, @Nullable Column ordinality) {
    Projection arguments = Projection.extending(context, input);
    List<SetCall> calls = new ArrayList<>();
    for (Expr set : sets) {
      if (column(set) == null) {
        Expr.Call call = (Expr.Call) Exprs.children(set).getFirst();
        List<Expr> values = read(call.arguments());
        Column output = context.ids.newColumn(call.function().name(), call.type());
        (values.stream().anyMatch(Exprs::isVolatile) ? volatileColumns : columns).put(set, output);
        List<Column> inputs =
            values.stream().map(value -> arguments.share(value, OutputNames.NONE)).toList();
        calls.add(new SetCall(output, call.function(), inputs, call.position()));
      }
    }
    return new Plan.Expand(arguments.build(), List.copyOf(calls), ordinality);
  }

  /// The value, with the columns of the sets that have been expanded.
  Expr read(Expr value) {
    if (columns.isEmpty() && volatileColumns.isEmpty()) {
      return value;
    }
    Column column = isSet(value) ? column(value) : null;
    return column == null ? Exprs.mapChildren(value, this::read) : column.ref();
  }

  List<Expr> read(List<Expr> values) {
    return values.stream().map(this::read).toList();
  }

  private @Nullable Column column(Expr set) {
    return volatileColumns.getOrDefault(set, columns.get(set));
  }

  /// Returns how many levels of sets the expression has.
  private int collect(Expr expr, List<List<Expr.Call>> levels) {
    if (isSet(expr) && column(expr) != null) {
      return 0;
    }
    int depth = 0;
    for (Expr child : Exprs.children(expr)) {
      depth = Math.max(depth, collect(child, levels));
    }
    if (expr instanceof Expr.Call call && isSet(call)) {
      if (depth == levels.size()) {
        levels.add(new ArrayList<>());
      }
      levels.get(depth).add(call);
      return depth + 1;
    }
    if (depth > 0) {
      checkHolder(expr, levels.get(depth - 1).getLast().position().offset());
    }
    return depth;
  }

  /// A set runs for every row, so it cannot stand where a condition might skip it.
  private static void checkHolder(Expr holder, int offset) {
    if (holder instanceof Expr.Coalesce
        || (holder instanceof Expr.Case choice && !isNullIf(choice))) {
      throw Errors.at(
              offset,
              SqlState.FEATURE_NOT_SUPPORTED,
              "set-returning functions are not allowed in %s",
              holder instanceof Expr.Case ? "CASE" : "COALESCE")
          .hint("You might be able to move the set-returning function into a LATERAL FROM item.");
    }
    if (holder instanceof Expr.And || holder instanceof Expr.Or) {
      throw Errors.at(
          offset,
          SqlState.DATATYPE_MISMATCH,
          "argument of %s must not return a set",
          holder instanceof Expr.And ? "AND" : "OR");
    }
  }

  private static boolean isNullIf(Expr.Case choice) {
    Expr.When first = choice.branches().getFirst();
    return choice.branches().size() == 1
        && occurIn(first.condition())
        && first.result().equals(new Expr.Literal(choice.type(), null));
  }
}
