package io.sluice.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.RandomRows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SortKey;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// Plans and runs an aggregate over chunks whose first columns are the keys.
final class AggregateRun {
  static final int NONE = -1;
  static final int CALL_OFFSET = 17;

  private final TestTask task;
  private final Ids ids = new Ids();
  private final List<Column> input;
  private final List<Column> keys;
  private final List<AggregateCall> calls = new ArrayList<>();
  private WorkArea area;

  AggregateRun(List<SqlType> types, int keyCount, TestTask task) {
    this.task = task;
    area = task.newWorkArea(Long.MAX_VALUE);
    input = RandomRows.columns(types, ids);
    keys = input.subList(0, keyCount);
  }

  AggregateRun call(String name, int argument, int filter) {
    List<Column> arguments = argument == NONE ? List.of() : List.of(input.get(argument));
    return call(name, arguments, filter, false, List.of());
  }

  /// From now on it has as little memory as it can do with.
  AggregateRun starved() {
    area = task.newWorkArea(1);
    return this;
  }

  long promisedBytes() {
    return area.grant().heldBytes();
  }

  long spilledBytes() {
    return area.spilledBytes();
  }

  Column column(int position) {
    return input.get(position);
  }

  /// The overload that takes these types as they are, or null.
  static Signature signature(String name, List<SqlType> types) {
    return Aggregates.signatures().stream()
        .filter(each -> each.id().name().equals(name) && takes(each.id().parameters(), types))
        .findFirst()
        .orElse(null);
  }

  private static boolean takes(List<TypeKind> parameters, List<SqlType> types) {
    return parameters.size() == types.size()
        && IntStream.range(0, types.size())
            .allMatch(
                i ->
                    List.of(TypeKind.UNKNOWN, TypeKind.ELEMENT, types.get(i).kind())
                        .contains(parameters.get(i)));
  }

  AggregateCall lastCall() {
    return calls.getLast();
  }

  AggregateRun call(
      String name, List<Column> arguments, int filter, boolean isDistinct, List<SortKey> order) {
    Signature signature = signature(name, Column.types(arguments));
    FunctionId id = signature.id();
    SqlType type = signature.resultType().apply(arguments.stream().<Expr>map(Column::ref).toList());
    calls.add(
        new AggregateCall(
            ids.newColumn(name, type),
            id,
            arguments,
            isDistinct,
            filter == NONE ? null : input.get(filter),
            order,
            RandomRows.columns(Aggregates.stateTypes(id, Column.types(arguments)), ids),
            new Position(CALL_OFFSET)));
    return this;
  }

  AggregateRun call(String name, int argument) {
    return call(name, argument, NONE);
  }

  List<List<Object>> single(List<Chunk> chunks, int stageCount) {
    return run(Plan.Phase.SINGLE, input, chunks, stageCount);
  }

  /// Two partial aggregates, as two nodes would run them, and a final one.
  List<List<Object>> inPhases(List<Chunk> chunks, Random random) {
    int half = chunks.size() / 2;
    List<List<Object>> states = run(Plan.Phase.PARTIAL, input, chunks.subList(0, half), 1);
    states.addAll(run(Plan.Phase.PARTIAL, input, chunks.subList(half, chunks.size()), 2));
    List<Column> columns = plan(Plan.Phase.PARTIAL).output();
    return run(
        Plan.Phase.FINAL, columns, RandomRows.chunks(Column.types(columns), states, random), 2);
  }

  Aggregation start(Plan.Phase phase) {
    return Aggregation.of(plan(phase), input, null, task, area);
  }

  private Plan.Aggregate plan(Plan.Phase phase) {
    return new Plan.Aggregate(new Plan.Values(input, List.of()), keys, calls, phase);
  }

  private List<List<Object>> run(
      Plan.Phase phase, List<Column> columns, List<Chunk> chunks, int stageCount) {
    Aggregation aggregate = Aggregation.of(plan(phase), columns, null, task, area);
    RandomRows.feed(aggregate.sink(), chunks, stageCount, task);
    List<List<Object>> rows = task.rows(aggregate.results(), Column.types(plan(phase).output()));
    assertThat(area.grant().heldBytes()).as("bytes still promised").isZero();
    assertThat(task.openFileCount()).as("files left").isZero();
    return rows;
  }
}
