package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Maps an aggregate's input and output to and from its inner form: chunks of the keys followed by
/// the columns of each [Slot].
final class StateLayout {
  private static final int NO_FILTER = -1;

  /// What a slot is fed, as input positions. In the final phase, the arguments are its states.
  private record Feed(Fold fold, List<Integer> arguments, int filter) {}

  private final Plan.Phase phase;
  private final int[] keyPositions;
  private final List<SqlType> types;
  private final Map<Feed, Slot> slots = new LinkedHashMap<>();
  private final List<List<Slot>> slotsOfCalls = new ArrayList<>();

  /// In the final phase, where each inner column arrives.
  private final List<Integer> statePositions = new ArrayList<>();

  private final List<SqlType> inputTypes;

  /// Whether a call is distinct or ordered is for the caller to see to.
  StateLayout(List<Column> keys, List<AggregateCall> calls, Plan.Phase phase, List<Column> input) {
    this.phase = phase;
    inputTypes = Column.types(input);
    keyPositions = Rows.positions(keys, input);
    types = new ArrayList<>(Column.types(keys));
    Arrays.stream(keyPositions).forEach(statePositions::add);
    calls.forEach(call -> slotsOfCalls.add(slotsFor(call, input)));
  }

  /// For one call without keys, over chunks of its arguments. Its filter is left to the caller too.
  static StateLayout of(AggregateCall call) {
    AggregateCall unfiltered =
        new AggregateCall(
            call.output(),
            call.function(),
            call.arguments(),
            false,
            null,
            List.of(),
            List.of(),
            call.position());
    return new StateLayout(List.of(), List.of(unfiltered), Plan.Phase.SINGLE, call.arguments());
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
          Vector[] read = new Vector[feed.arguments().size()];
          Arrays.setAll(read, i -> input.column(feed.arguments().get(i)));
          Chunk arguments = new Chunk(read, input.rowCount());
          Vector filter = feed.filter() == NO_FILTER ? null : input.column(feed.filter());
          SqlType type =
              feed.arguments().isEmpty()
                  ? SqlType.UNKNOWN
                  : inputTypes.get(feed.arguments().getFirst());
          Vector[] states = RowStates.of(slot, type, arguments, filter, scratch);
          System.arraycopy(states, 0, columns, slot.firstColumn(), states.length);
        });
    return new Chunk(columns, input.rowCount());
  }

  /// Groups without keys or rows, up to a chunk's worth.
  Chunk emptyStates(int count) {
    Vector[] columns = new Vector[types.size()];
    Arrays.setAll(columns, column -> Values.repeat(types.get(column), null, count));
    for (Slot slot : slots.values()) {
      if (slot.fold() == Fold.COUNT) {
        columns[slot.firstColumn()] = Rows.zeros();
      }
    }
    return new Chunk(columns, count);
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

  private List<Slot> slotsFor(AggregateCall call, List<Column> input) {
    List<Slot> found = new ArrayList<>();
    Column filter = call.filter();
    int statesTaken = 0;
    for (Fold fold : Aggregates.folded(call.function()).folds()) {
      List<SqlType> stateTypes = fold.stateTypes(Column.types(call.arguments()));
      boolean readsStates = phase == Plan.Phase.FINAL;
      List<Column> read =
          readsStates
              ? call.states().subList(statesTaken, statesTaken + stateTypes.size())
              : call.arguments();
      statesTaken += stateTypes.size();
      Feed feed =
          new Feed(
              fold,
              Arrays.stream(Rows.positions(read, input)).boxed().toList(),
              readsStates || filter == null ? NO_FILTER : Rows.position(filter, input));
      found.add(slots.computeIfAbsent(feed, _ -> newSlot(feed, stateTypes, call.position())));
    }
    return found;
  }

  private Slot newSlot(Feed feed, List<SqlType> stateTypes, Position position) {
    Slot slot = new Slot(feed.fold(), stateTypes, types.size(), position);
    types.addAll(stateTypes);
    statePositions.addAll(feed.arguments());
    return slot;
  }
}
