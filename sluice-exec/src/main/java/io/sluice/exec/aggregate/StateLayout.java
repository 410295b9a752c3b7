package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Maps an aggregate's input and output to and from its inner form: chunks of the keys followed by
/// the columns of each [Slot].
final class StateLayout {
  private static final Vector ONES = Rows.constant(SqlType.BIGINT, 1L);
  private static final Vector NULL_TEXTS = Rows.constant(SqlType.TEXT, null);
  private static final int NONE = -1;

  /// What a slot is fed: input positions, or [#NONE]. In the final phase, the argument is the first
  /// of the slot's state columns.
  private record Feed(Fold fold, int argument, int filter) {}

  private final Plan.Phase phase;
  private final int[] keyPositions;
  private final List<SqlType> types;
  private final Map<Feed, Slot> slots = new LinkedHashMap<>();
  private final List<List<Slot>> slotsOfCalls = new ArrayList<>();

  /// In the final phase, where each inner column arrives.
  private final List<Integer> statePositions = new ArrayList<>();

  StateLayout(Plan.Aggregate node, List<Column> input) {
    phase = node.phase();
    keyPositions = Rows.positions(node.keys(), input);
    types = new ArrayList<>(Column.types(node.keys()));
    Arrays.stream(keyPositions).forEach(statePositions::add);
    for (AggregateCall call : node.calls()) {
      if (call.distinct()) {
        throw new IllegalArgumentException("the planner left a distinct aggregate: " + call);
      }
      slotsOfCalls.add(
          Aggregates.folds(call.function()).stream()
              .map(
                  fold ->
                      phase == Plan.Phase.FINAL
                          ? slotForStates(call, fold, input)
                          : slotForArgument(call, fold, input))
              .toList());
    }
  }

  /// The keys' types, then the states'.
  List<SqlType> types() {
    return types;
  }

  List<SqlType> keyTypes() {
    return types.subList(0, keyPositions.length);
  }

  List<Slot> slots() {
    return List.copyOf(slots.values());
  }

  /// One slot for each of the call's folds.
  List<Slot> slotsOfCall(int call) {
    return slotsOfCalls.get(call);
  }

  Chunk keysOf(Chunk states) {
    return new Chunk(Arrays.copyOf(states.columns(), keyPositions.length), states.rowCount());
  }

  /// Each input row as a group of its own.
  Chunk statesOf(Chunk input, Scratch scratch) {
    if (phase == Plan.Phase.FINAL) {
      return input.select(statePositions.stream().mapToInt(Integer::intValue).toArray());
    }
    Vector[] columns = Arrays.copyOf(input.select(keyPositions).columns(), types.size());
    slots.forEach(
        (feed, slot) -> {
          columns[slot.firstColumn()] = rowStates(feed, input, scratch);
          if (slot.types().size() > 1) {
            columns[slot.firstColumn() + 1] =
                slot.type().isVariableNumeric() ? NULL_TEXTS : Rows.zeros();
          }
        });
    return new Chunk(columns, input.rowCount());
  }

  /// The one group that an aggregate without keys has even without rows.
  Chunk emptyState() {
    Vector[] columns = new Vector[types.size()];
    Arrays.setAll(columns, column -> Values.repeat(types.get(column), null, 1));
    for (Slot slot : slots.values()) {
      if (slot.fold() == Fold.COUNT) {
        columns[slot.firstColumn()] = Rows.zeros();
      }
    }
    return new Chunk(columns, 1);
  }

  /// The inner columns that the partial phase puts out.
  int[] partialColumns() {
    IntStream states =
        slotsOfCalls.stream()
            .flatMap(List::stream)
            .flatMapToInt(
                slot ->
                    IntStream.range(slot.firstColumn(), slot.firstColumn() + slot.types().size()));
    return IntStream.concat(IntStream.range(0, keyPositions.length), states).toArray();
  }

  private Slot slotForArgument(AggregateCall call, Fold fold, List<Column> input) {
    Column filter = call.filter();
    Feed feed =
        new Feed(
            fold,
            call.arguments().isEmpty() ? NONE : Rows.position(call.arguments().getFirst(), input),
            filter == null ? NONE : Rows.position(filter, input));
    SqlType argument = Aggregates.argumentType(Column.types(call.arguments()));
    return slots.computeIfAbsent(feed, _ -> newSlot(call, fold, fold.stateTypes(argument)));
  }

  private Slot slotForStates(AggregateCall call, Fold fold, List<Column> input) {
    List<Column> states = call.states();
    if (Aggregates.folds(call.function()).size() > 1) {
      int count = states.size() - 1;
      states = fold == Fold.COUNT ? List.of(states.get(count)) : states.subList(0, count);
    }
    List<SqlType> stateTypes = Column.types(states);
    int[] positions = Rows.positions(states, input);
    return slots.computeIfAbsent(
        new Feed(fold, positions[0], NONE),
        _ -> {
          Arrays.stream(positions).forEach(statePositions::add);
          return newSlot(call, fold, stateTypes);
        });
  }

  private Slot newSlot(AggregateCall call, Fold fold, List<SqlType> stateTypes) {
    Slot slot = new Slot(fold, stateTypes, types.size(), call.position());
    types.addAll(stateTypes);
    return slot;
  }

  private static Vector rowStates(Feed feed, Chunk input, Scratch scratch) {
    int count = input.rowCount();
    Vector argument = feed.argument() == NONE ? ONES : input.column(feed.argument());
    boolean[] skipped = argument.nulls();
    if (feed.filter() != NONE) {
      LongVector filter = (LongVector) input.column(feed.filter());
      boolean[] fails = scratch.booleans(count);
      for (int row = 0; row < count; row++) {
        fails[row] = filter.values()[row] == 0 | filter.isNull(row);
      }
      skipped = Nulls.union(skipped, fails, count, scratch);
    }
    if (feed.fold() != Fold.COUNT) {
      return argument.withNulls(skipped);
    }
    if (skipped == null) {
      return ONES;
    }
    long[] counts = scratch.longs(count);
    for (int row = 0; row < count; row++) {
      counts[row] = skipped[row] ? 0 : 1;
    }
    return new LongVector(counts, null, 0, 1);
  }
}
