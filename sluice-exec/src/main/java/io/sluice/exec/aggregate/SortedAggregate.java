package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.Passes;
import io.sluice.exec.sort.SortedRows;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// An aggregate with calls that must see all of a group's rows, in order.
///
/// It keeps its input, and sorts the row numbers once for each order that a call asks for. Every
/// sort begins with the group keys, so a group takes the same positions in all of them.
final class SortedAggregate implements Aggregation {
  private final Plan.Aggregate node;
  private final List<Column> input;
  private final CollectedRows collected;
  private final Lease lease;
  private volatile @Nullable SortedGroups groups;

  SortedAggregate(Plan.Aggregate node, List<Column> input, QueryContext query) {
    if (node.phase() != Plan.Phase.SINGLE) {
      throw new IllegalArgumentException("the planner split an ordered aggregate: " + node.calls());
    }
    this.node = node;
    this.input = input;
    collected = new CollectedRows(Column.types(input), query);
    lease = query.newLease();
  }

  @Override
  public Sink sink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        return collected.newStage();
      }

      @Override
      public void finish(TaskContext task) {
        groups = sort(collected.concatenate(task), task);
      }
    };
  }

  @Override
  public MorselSource results() {
    return new RangeSource(
        () -> requireNonNull(groups).positionCount(),
        task -> requireNonNull(groups).newSlicer(task),
        () -> {
          // Until the sink has finished, its tasks may still be using their memory.
          if (groups != null) {
            groups.close();
            collected.close();
            lease.close();
          }
        });
  }

  private SortedGroups sort(Chunk table, TaskContext task) {
    List<List<SortKey>> orders = node.calls().stream().map(SortedAggregate::orderOf).toList();
    Map<List<SortKey>, int[]> sorts = new LinkedHashMap<>();
    boolean[] beginsGroup = Rows.newFlags(table.rowCount(), lease);
    List<OrderedCall> calls = new ArrayList<>();
    for (int call = 0; call < orders.size(); call++) {
      List<SortKey> order = longestExtension(orders.get(call), orders);
      if (!sorts.containsKey(order)) {
        sorts.put(order, sort(order, table, sorts.isEmpty() ? beginsGroup : null, task));
      }
      calls.add(new OrderedCall(node.calls().get(call), input, table, sorts.get(order), lease));
    }
    Chunk keys = table.select(Rows.positions(node.keys(), input));
    return new SortedGroups(keys, sorts.values().iterator().next(), beginsGroup, calls);
  }

  /// @param beginsGroup is set at the positions where a key changes
  private int[] sort(
      List<SortKey> order, Chunk table, boolean @Nullable [] beginsGroup, TaskContext task) {
    List<SortKey> keys = new ArrayList<>();
    node.keys().forEach(key -> keys.add(ascending(key)));
    keys.addAll(order);
    try (SortedRows sorted = new SortedRows(keys, input, table, task, lease)) {
      if (beginsGroup != null && !node.keys().isEmpty()) {
        Passes.over(
            table.rowCount(),
            task,
            (from, count, worker) -> {
              boolean[] changes = Rows.newFlags(count, worker.scratch());
              sorted.markChanges(0, node.keys().size(), from, count, changes, worker.scratch());
              System.arraycopy(changes, 0, beginsGroup, from, count);
            });
      }
      return sorted.rows();
    }
  }

  /// A distinct call's order also brings equal arguments together.
  private static List<SortKey> orderOf(AggregateCall call) {
    if (Aggregates.method(call.function()) instanceof Method.Collected method
        && !method.factory().needsOrder(call)) {
      return List.of();
    }
    List<SortKey> order = new ArrayList<>(call.order());
    for (Column argument : call.arguments()) {
      if (call.distinct() && order.stream().noneMatch(key -> key.column().equals(argument))) {
        order.add(ascending(argument));
      }
    }
    return order;
  }

  /// Rows in one order are also in any order that it begins with.
  private static List<SortKey> longestExtension(List<SortKey> order, List<List<SortKey>> orders) {
    return orders.stream()
        .filter(other -> Collections.indexOfSubList(other, order) == 0)
        .max(Comparator.comparingInt(List::size))
        .orElseThrow();
  }

  private static SortKey ascending(Column column) {
    return new SortKey(column, false, false);
  }
}
