package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.Footprint;
import io.sluice.exec.sort.Passes;
import io.sluice.exec.sort.SortedRows;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/// Groups in memory, as runs of positions in a sort.
///
/// The row numbers are sorted once for each order that a call asks for. Every sort begins with the
/// group keys, so a group takes the same positions in all of them. A range of positions puts out
/// the groups that begin in it, so tasks share the work by rows, whether the groups are large or
/// small.
final class SortedGroups {
  private final Plan.Aggregate node;
  private final List<Column> input;
  private final CollectedRows collected;
  private final Lease lease;
  private final Chunk keys;

  /// The row of the keys at each position.
  private final int[] rows;

  private final boolean[] beginsGroup;
  private final List<OrderedCall> calls = new ArrayList<>();
  private final List<GroupResults> opened = new CopyOnWriteArrayList<>();

  SortedGroups(Plan.Aggregate node, List<Column> input, CollectedRows collected, TaskContext task) {
    this.node = node;
    this.input = input;
    this.collected = collected;
    lease = task.query().newLease();
    Chunk table = collected.concatenate(task);
    beginsGroup = Rows.newFlags(table.rowCount(), lease);
    List<List<SortKey>> orders = CallOrders.of(node.calls(), true);
    Map<List<SortKey>, int[]> sorts = new LinkedHashMap<>();
    for (int call = 0; call < orders.size(); call++) {
      List<SortKey> order = orders.get(call);
      if (!sorts.containsKey(order)) {
        sorts.put(order, sort(order, table, sorts.isEmpty(), task));
      }
      calls.add(new OrderedCall(node.calls().get(call), input, table, sorts.get(order), lease));
    }
    keys = table.select(Rows.positions(node.keys(), input));
    rows = sorts.values().iterator().next();
  }

  /// Each order but the last keeps its row numbers during later sorts, and each call may flag rows.
  static Footprint footprint(Plan.Aggregate node, List<Column> input) {
    Set<List<SortKey>> orders = Set.copyOf(CallOrders.of(node.calls(), true));
    int keyCount = node.keys().size() + orders.stream().mapToInt(List::size).max().orElseThrow();
    return Footprint.of(Column.types(input), keyCount)
        .keeping((orders.size() - 1L) * Integer.BYTES + node.calls().size() + 1);
  }

  /// Closing it frees the rows. Without keys there is one group, even without rows.
  MorselSource source(Runnable onClose) {
    return new RangeSource(
        () -> hasKeys() ? keys.rowCount() : 1,
        this::newSlicer,
        () -> {
          opened.forEach(GroupResults::close);
          collected.close();
          lease.close();
          onClose.run();
        });
  }

  private int[] sort(List<SortKey> order, Chunk table, boolean marksGroups, TaskContext task) {
    List<SortKey> sortKeys = new ArrayList<>(CallOrders.ascending(node.keys()));
    sortKeys.addAll(order);
    try (SortedRows sorted = new SortedRows(sortKeys, input, table, task, lease)) {
      if (marksGroups && !node.keys().isEmpty()) {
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

  private RangeSource.Slicer newSlicer(TaskContext task) {
    List<GroupResults> results = calls.stream().map(call -> call.newResults(task)).toList();
    opened.addAll(results);
    return (from, count) -> {
      int[] bounds = task.scratch().ints(count + 1);
      int groupCount = findGroups(from, count, bounds);
      return groupCount == 0 ? null : compute(bounds, groupCount, results, task.scratch());
    };
  }

  private boolean hasKeys() {
    return keys.columns().length > 0;
  }

  /// Writes each group's first position, and last the position after the last group.
  private int findGroups(int from, int count, int[] bounds) {
    if (!hasKeys()) {
      bounds[0] = 0;
      bounds[1] = keys.rowCount();
      return 1;
    }
    int groupCount = 0;
    for (int position = from; position < from + count; position++) {
      bounds[groupCount] = position;
      groupCount += beginsGroup[position] | position == 0 ? 1 : 0;
    }
    int end = from + count;
    while (groupCount > 0 && end < keys.rowCount() && !beginsGroup[end]) {
      end++;
    }
    bounds[groupCount] = end;
    return groupCount;
  }

  private Chunk compute(int[] bounds, int groupCount, List<GroupResults> results, Scratch scratch) {
    int[] firstRows = scratch.ints(groupCount);
    for (int group = 0; hasKeys() && group < groupCount; group++) {
      firstRows[group] = rows[bounds[group]];
    }
    int keyCount = keys.columns().length;
    Vector[] columns =
        Arrays.copyOf(
            keys.gather(firstRows, groupCount, scratch).columns(), keyCount + calls.size());
    for (int call = 0; call < calls.size(); call++) {
      columns[keyCount + call] =
          calls.get(call).compute(bounds, groupCount, results.get(call), scratch);
    }
    return new Chunk(columns, groupCount);
  }
}
