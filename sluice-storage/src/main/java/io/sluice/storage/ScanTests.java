package io.sluice.storage;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spi.TestRecord;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.block.Block;
import io.sluice.storage.block.ColumnReader;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.RangeMatcher;
import io.sluice.storage.lane.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Applies a scan's tests, each to the rows that the earlier ones left. It learns which drop the
/// most for their cost, and rests an optional test that drops little. One task's.
final class ScanTests {
  /// What testing a string costs, against a number or a dictionary code.
  private static final int STRING_COST = 10;

  private final List<Step> required = new ArrayList<>();
  private final List<Step> optional = new ArrayList<>();
  private final List<Step> order = new ArrayList<>();
  private final LaneReader lanes;
  private final Scratch scratch;
  private final int[] passed;

  ScanTests(
      List<ColumnFilter> filters,
      TableDefinition table,
      LaneReader lanes,
      TaskContext task,
      Allocator allocator) {
    this.lanes = lanes;
    scratch = task.scratch();
    passed = allocator.ints(Chunk.MAX_ROWS);
    for (ColumnFilter filter : filters) {
      if (filter instanceof ColumnFilter.Test test) {
        SqlType type = table.columns().get(test.ordinal()).type();
        Step step = new Step(test, test.newTest().apply(task), type, allocator);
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

  /// Applies the tests that come down to a few ranges, and says whether any row is left.
  boolean narrow(ScanBlocks blocks, RangeMatcher matcher) {
    for (int i = 0; i < order.size() && matcher.count() > 0; i++) {
      order.get(i).narrow(blocks, matcher);
    }
    return matcher.count() > 0;
  }

  /// Applies the others, and says whether any row is left.
  boolean apply(ScanBlocks blocks, Selection selection) {
    for (int i = 0; i < order.size() && selection.count() > 0; i++) {
      order.get(i).apply(blocks, selection);
    }
    return selection.count() > 0;
  }

  private final class Step {
    private final ColumnFilter.Test filter;
    private final RowTest test;
    private final ColumnReader reader;
    private final @Nullable Verdicts verdicts;
    private final TestRecord record;
    private int cost = 1;
    private boolean isDoneWithBlock;

    Step(ColumnFilter.Test filter, RowTest test, SqlType type, Allocator allocator) {
      this.filter = filter;
      this.test = test;
      reader = ColumnReader.of(type, lanes, allocator);
      verdicts =
          filter.isTotal() ? new Verdicts(filter.ordinal(), type, test, scratch, allocator) : null;
      record = new TestRecord(filter.isOptional());
    }

    double worth() {
      return (1 - record.passRate()) / cost;
    }

    void narrow(ScanBlocks blocks, RangeMatcher matcher) {
      int before = matcher.count();
      isDoneWithBlock = record.rests();
      if (!isDoneWithBlock
          && verdicts != null
          && verdicts.formRanges()
          && verdicts.tryNarrow(blocks, matcher)) {
        isDoneWithBlock = true;
        note(before, matcher.count());
      }
    }

    void apply(ScanBlocks blocks, Selection selection) {
      if (isDoneWithBlock) {
        return;
      }
      int before = selection.count();
      Block block = blocks.of(filter.ordinal());
      cost = block instanceof Block.Strings ? STRING_COST : 1;
      if (verdicts == null || !verdicts.tryApply(blocks, selection, lanes, passed)) {
        int mark = scratch.mark();
        reader.append(block, selection);
        selection.retain(passed, test.select(reader.take(), before, passed));
        scratch.release(mark);
      }
      note(before, selection.count());
    }

    private void note(int tested, int kept) {
      record.add(tested, kept);
      filter.onRemoved().accept(tested - kept);
    }
  }
}
