package io.sluice.storage;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spi.TestRecord;
import io.sluice.storage.block.Block;
import io.sluice.storage.block.ColumnReader;
import io.sluice.storage.lane.Selection;
import io.sluice.storage.segment.SegmentView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;

/// Applies a scan's tests, each to the rows that the earlier ones left. It learns which drop the
/// most for their cost, and rests an optional test that drops little. One task's.
final class ScanTests {
  /// What testing a string costs, against a number or a dictionary code.
  private static final int STRING_COST = 10;

  private final List<Step> required = new ArrayList<>();
  private final List<Step> optional = new ArrayList<>();
  private final List<Step> order = new ArrayList<>();
  private final Scratch scratch;
  private final int[] passed;

  ScanTests(
      List<ColumnFilter> filters,
      IntFunction<ColumnReader> newReader,
      TaskContext task,
      Allocator allocator) {
    scratch = task.scratch();
    passed = allocator.ints(Chunk.MAX_ROWS);
    for (ColumnFilter filter : filters) {
      if (filter instanceof ColumnFilter.Test test) {
        Step step = new Step(test, test.testFor(task), newReader.apply(test.ordinal()));
        (test.isOptional() ? optional : required).add(step);
      }
    }
  }

  /// Required tests may raise errors, so they keep their order. Optional ones move among them.
  void reorder() {
    optional.sort(Comparator.comparingDouble(Step::worth).reversed());
    order.clear();
    int placed = 0;
    for (Step step : required) {
      while (placed < optional.size() && optional.get(placed).worth() > step.worth()) {
        order.add(optional.get(placed++));
      }
      order.add(step);
    }
    order.addAll(optional.subList(placed, optional.size()));
  }

  /// Narrows the selection, and says whether any row is left.
  boolean apply(SegmentView segment, int blockIndex, Selection selection) {
    for (int i = 0; i < order.size() && selection.count() > 0; i++) {
      Step step = order.get(i);
      step.apply(segment.block(step.filter.ordinal(), blockIndex), selection);
    }
    return selection.count() > 0;
  }

  private final class Step {
    private final ColumnFilter.Test filter;
    private final RowTest test;
    private final ColumnReader reader;
    private final TestRecord record;
    private int cost = 1;

    Step(ColumnFilter.Test filter, RowTest test, ColumnReader reader) {
      this.filter = filter;
      this.test = test;
      this.reader = reader;
      record = new TestRecord(filter.isOptional());
    }

    double worth() {
      return (1 - record.passRate()) / cost;
    }

    void apply(Block block, Selection selection) {
      if (record.rests()) {
        return;
      }
      cost = block instanceof Block.Strings ? STRING_COST : 1;
      int mark = scratch.mark();
      reader.append(block, selection);
      int count =
          test.select(
              reader.take().decompress(selection.count(), scratch), selection.count(), passed);
      scratch.release(mark);
      record.add(selection.count(), count);
      selection.retain(passed, count);
    }
  }
}
