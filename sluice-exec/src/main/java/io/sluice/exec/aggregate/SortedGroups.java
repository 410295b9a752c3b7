package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Groups as runs of positions in a sort. A range of positions puts out the groups that begin in
/// it, so tasks share the work by rows, whether the groups are large or small.
final class SortedGroups {
  private final Chunk keys;
  private final int[] rows;
  private final boolean[] beginsGroup;
  private final List<OrderedCall> calls;
  private final List<GroupResults> opened = new CopyOnWriteArrayList<>();

  /// @param rows the row of the keys at each position
  SortedGroups(Chunk keys, int[] rows, boolean[] beginsGroup, List<OrderedCall> calls) {
    this.keys = keys;
    this.rows = rows;
    this.beginsGroup = beginsGroup;
    this.calls = calls;
  }

  /// Without keys there is one group, even without rows.
  int positionCount() {
    return hasKeys() ? keys.rowCount() : 1;
  }

  RangeSource.Slicer newSlicer(TaskContext task) {
    List<GroupResults> results = calls.stream().map(call -> call.newResults(task)).toList();
    opened.addAll(results);
    return (from, count) -> {
      int[] bounds = task.scratch().ints(count + 1);
      int groupCount = findGroups(from, count, bounds);
      return groupCount == 0 ? null : compute(bounds, groupCount, results, task.scratch());
    };
  }

  /// Once no task reads any more.
  void close() {
    opened.forEach(GroupResults::close);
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
