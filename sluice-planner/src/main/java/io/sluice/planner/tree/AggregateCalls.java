package io.sluice.planner.tree;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Makes aggregate calls, and splits them into two steps.
public final class AggregateCalls {
  private static final Expr ZERO = new Expr.Literal(SqlType.BIGINT, 0L);
  private static final Set<String> IGNORE_REPEATS =
      Set.of("min", "max", "bool_and", "bool_or", "every");

  private final FunctionCatalog functions;
  private final Ids ids;

  /// A call computed over parts of each group, and then over the parts' results.
  ///
  /// @param result gives the original call's column from the second step's
  public record Steps(AggregateCall first, AggregateCall second, Plan.Assignment result) {}

  public AggregateCalls(FunctionCatalog functions, Ids ids) {
    this.functions = functions;
    this.ids = ids;
  }

  public static List<Column> reads(AggregateCall call) {
    List<Column> columns = new ArrayList<>(call.arguments());
    if (call.filter() != null) {
      columns.add(call.filter());
    }
    return columns;
  }

  public static boolean ignoresRepeats(AggregateCall call) {
    return IGNORE_REPEATS.contains(call.function().name());
  }

  /// The call's value, given a column that is NULL where the call would have seen no rows.
  public static Expr orEmptyValue(AggregateCall call, Expr value) {
    return call.function().name().equals("count") ? new Expr.Coalesce(List.of(value, ZERO)) : value;
  }

  /// Empty if the function does not take these arguments as they are.
  public Optional<AggregateCall> call(String name, List<Column> arguments, Position position) {
    List<Expr> values = Nodes.map(arguments, Column::ref);
    return functions.overloads(name).stream()
        .filter(signature -> signature.isAggregate() && takes(signature.id(), arguments))
        .findFirst()
        .map(
            signature ->
                new AggregateCall(
                    ids.newColumn(name, signature.resultType().apply(values)),
                    signature.id(),
                    arguments,
                    false,
                    null,
                    List.of(),
                    List.of(),
                    position));
  }

  /// Empty if two steps could give another answer than one.
  public Optional<Steps> inTwoSteps(AggregateCall call) {
    String name = call.function().name();
    SqlType type = call.output().type();
    boolean adds = name.equals("count") || name.equals("sum") && !type.kind().isFloat();
    if (call.distinct() || !adds && !ignoresRepeats(call)) {
      return Optional.empty();
    }
    Column part = ids.newColumn(name, type);
    AggregateCall first = new Renaming(Map.of(call.output(), part), Map.of()).apply(call);
    return call(adds ? "sum" : name, List.of(part), call.position())
        .map(
            second -> {
              Expr total = second.output().ref();
              if (!total.type().equals(type)) {
                total = new Expr.Cast(total, type, false, call.position());
              }
              return new Steps(
                  first, second, new Plan.Assignment(call.output(), orEmptyValue(call, total)));
            });
  }

  private static boolean takes(FunctionId function, List<Column> arguments) {
    List<TypeKind> parameters = function.parameters();
    return parameters.size() == arguments.size()
        && IntStream.range(0, parameters.size())
            .allMatch(
                i ->
                    parameters.get(i) == TypeKind.UNKNOWN
                        || parameters.get(i) == arguments.get(i).type().kind());
  }
}
