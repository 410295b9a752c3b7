package io.sluice.planner.tree;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Makes aggregate calls, and splits them into two steps.
public final class AggregateCalls {
  /// What the aggregates give for no rows, where that is not NULL.
  private static final Map<String, Object> EMPTY_VALUES =
      Map.of(
          "count",
          0L,
          "regr_count",
          0L,
          "approx_count_distinct",
          0L,
          "rank",
          1L,
          "dense_rank",
          1L,
          "percent_rank",
          0.0,
          "cume_dist",
          1.0);

  private static final Set<String> IGNORE_REPEATS =
      Set.of("min", "max", "bool_and", "bool_or", "every", "bit_and", "bit_or", "any_value");

  private final FunctionCatalog functions;
  private final Ids ids;

  /// The second of two steps, and the first step's value over the whole group.
  public record Total(AggregateCall call, Expr value) {}

  /// Calls that each have a [Total], and the original calls' columns in terms of theirs.
  public record Parts(List<AggregateCall> calls, List<Plan.Assignment> results) {
    public static final Parts NONE = new Parts(List.of(), List.of());

    public Parts renamed(Renaming renaming) {
      return new Parts(
          Nodes.map(calls, renaming::apply),
          Nodes.map(
              results,
              result -> new Plan.Assignment(result.column(), renaming.apply(result.value()))));
    }
  }

  public AggregateCalls(FunctionCatalog functions, Ids ids) {
    this.functions = functions;
    this.ids = ids;
  }

  public static List<Column> reads(AggregateCall call) {
    List<Column> columns = new ArrayList<>(call.arguments());
    if (call.filter() != null) {
      columns.add(call.filter());
    }
    call.order().forEach(key -> columns.add(key.column()));
    return columns;
  }

  public static boolean isExactAverage(AggregateCall call) {
    return call.function().name().equals("avg") && call.output().type().isVariableNumeric();
  }

  public static boolean ignoresRepeats(AggregateCall call) {
    return IGNORE_REPEATS.contains(call.function().name());
  }

  /// The call's value, given a column that is NULL where the call would have seen no rows.
  public static Expr orEmptyValue(AggregateCall call, Expr value) {
    Object empty = EMPTY_VALUES.get(call.function().name());
    return empty == null
        ? value
        : new Expr.Coalesce(List.of(value, new Expr.Literal(value.type(), empty)));
  }

  /// The aggregate under new outputs, for an outer join to pad. The old ones join `results`.
  public static Plan.Aggregate restoringEmptyValues(
      Plan.Aggregate aggregate, List<Plan.Assignment> results, Ids ids) {
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.calls()) {
      Column padded = Nodes.copy(call.output(), ids);
      calls.add(withOutput(call, padded));
      results.add(new Plan.Assignment(call.output(), orEmptyValue(call, padded.ref())));
    }
    return new Plan.Aggregate(aggregate.input(), aggregate.keys(), calls, aggregate.phase());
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

  /// Groups rows that have the parts' results, and computes the original calls and the others.
  public Plan regroup(Plan input, List<Column> keys, List<AggregateCall> others, Parts parts) {
    List<AggregateCall> calls = new ArrayList<>(others);
    Map<Column, Expr> totals = new HashMap<>();
    for (AggregateCall part : parts.calls()) {
      Total total = total(part, part.output()).orElseThrow();
      calls.add(total.call());
      totals.put(part.output(), total.value());
    }
    return Nodes.extend(
        new Plan.Aggregate(input, keys, calls, Plan.Phase.SINGLE),
        Nodes.map(
            parts.results(),
            result ->
                new Plan.Assignment(result.column(), Exprs.substitute(result.value(), totals))));
  }

  /// Combines the call's results for parts of a group. Empty if that could change the answer.
  public Optional<Total> total(AggregateCall call, Column part) {
    String name = call.function().name();
    SqlType type = call.output().type();
    boolean adds = name.equals("count") || name.equals("sum") && !type.kind().isFloat();
    if (!call.order().isEmpty() || !ignoresRepeats(call) && (call.distinct() || !adds)) {
      return Optional.empty();
    }
    return call(adds ? "sum" : name, List.of(part), call.position())
        .map(second -> new Total(second, orEmptyValue(call, cast(second.output().ref(), type))));
  }

  /// Empty unless all the calls can be computed in steps. An exact average is a sum over a count.
  public Optional<Parts> inParts(List<AggregateCall> calls) {
    List<AggregateCall> parts = new ArrayList<>();
    List<Plan.Assignment> results = new ArrayList<>();
    for (AggregateCall call : calls) {

      Expr result =
          isExactAverage(call)
              ? quotient(part(like(call, "sum"), parts), part(like(call, "count"), parts), call)
              : part(call, parts).ref();
      results.add(new Plan.Assignment(call.output(), result));
    }
    return parts.stream().allMatch(part -> total(part, part.output()).isPresent())
        ? Optional.of(new Parts(parts, results))
        : Optional.empty();
  }

  /// The column of an equal call among the parts, which is added if there is none.
  private Column part(AggregateCall call, List<AggregateCall> parts) {
    for (AggregateCall known : parts) {
      if (withOutput(call, known.output()).equals(known)) {
        return known.output();
      }
    }
    parts.add(withOutput(call, Nodes.copy(call.output(), ids)));
    return parts.getLast().output();
  }

  public static AggregateCall withOutput(AggregateCall call, Column output) {
    return new Renaming(Map.of(call.output(), output), Map.of()).apply(call);
  }

  /// Another function over the same rows and arguments.
  private AggregateCall like(AggregateCall call, String name) {
    AggregateCall other = call(name, call.arguments(), call.position()).orElseThrow();
    return new AggregateCall(
        other.output(),
        other.function(),
        call.arguments(),
        call.distinct(),
        call.filter(),
        call.order(),
        List.of(),
        call.position());
  }

  private static Expr quotient(Column sum, Column count, AggregateCall average) {
    return new Expr.Call(
        new FunctionId("/", List.of(TypeKind.NUMERIC, TypeKind.NUMERIC)),
        Nodes.map(
            List.of(sum, count),
            column ->
                column.type().kind().isInteger()
                    ? cast(column.ref(), SqlType.numeric(19, 0))
                    : column.ref()),
        average.output().type(),
        Volatility.IMMUTABLE,
        average.position());
  }

  private static Expr cast(Expr value, SqlType type) {
    return value.type().equals(type) ? value : new Expr.Cast(value, type, false, Position.NONE);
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
