package io.sluice.exec.window;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.Frames;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Up to a chunk's worth of consecutive positions, and what calls want to know about each. All of
/// it lies in the scratch and is computed once, when first asked for.
final class Slice {
  /// For each position, the number of its run and where that starts and ends.
  record Spans(int[] runs, int[] starts, int[] ends) {}

  private final OrderedTable table;
  private final int from;
  private final int count;
  private final TaskContext task;
  private final Scratch scratch;
  private final Map<Column, Vector> values = new HashMap<>();
  private final IdentityHashMap<FrameFinder, Frames> frames = new IdentityHashMap<>(4);
  private @Nullable Spans partitions;
  private @Nullable Spans peers;

  Slice(OrderedTable table, int from, int count, TaskContext task) {
    this.table = table;
    this.from = from;
    this.count = count;
    this.task = task;
    scratch = task.scratch();
  }

  static int[] ascending(int first, int count, Scratch scratch) {
    int[] numbers = scratch.ints(count);
    int[] steps = Rows.all();
    for (int i = 0; i < count; i++) {
      numbers[i] = first + steps[i];
    }
    return numbers;
  }

  OrderedTable table() {
    return table;
  }

  int from() {
    return from;
  }

  int count() {
    return count;
  }

  TaskContext task() {
    return task;
  }

  Scratch scratch() {
    return scratch;
  }

  Vector values(Column column) {
    return values.computeIfAbsent(column, _ -> table.range(column, from, count, scratch));
  }

  Frames frames(FrameFinder finder) {
    return frames.computeIfAbsent(finder, _ -> finder.find(this));
  }

  Spans partitions() {
    if (partitions == null) {
      partitions = spans(table.partitions());
    }
    return partitions;
  }

  Spans peers() {
    if (peers == null) {
      peers = spans(table.peers());
    }
    return peers;
  }

  private Spans spans(Runs all) {
    int[] runs = all.runsOf(from, count, scratch);
    return new Spans(
        runs, all.starts(runs, 0, count, scratch), all.starts(runs, 1, count, scratch));
  }
}
