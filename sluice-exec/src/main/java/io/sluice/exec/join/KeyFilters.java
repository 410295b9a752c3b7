package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Derives from a finished build what a left row must pass to match, for the scan that reads it.
final class KeyFilters {
  private KeyFilters() {}

  static List<ColumnFilter> of(
      JoinIndex index, int keyIndex, int ordinal, JoinMemory memory, Lease lease) {
    Plan.JoinKey key = index.keys().get(keyIndex);
    Chunk column = index.buildKeys().select(new int[] {keyIndex});
    List<ColumnFilter> filters = new ArrayList<>();
    if (key.right().type().comparesAsLong()) {
      KeyRange range = KeyRange.measure((LongVector) column.column(0), column.rowCount());
      if (!(key.nullsEqual() && range.hasNulls())) {
        filters.add(ColumnFilter.Range.optional(ordinal, range.min(), range.max()));
      }
    }
    JoinIndex single = index.keys().size() == 1 ? index : indexColumn(key, column, memory, lease);
    if (single == null) {
      return filters;
    }
    WordFilter filter = single.table().filter();
    if (filters.isEmpty() || !(filter instanceof KeyBitmap bitmap && bitmap.isFull())) {
      filters.add(
          new ColumnFilter.Test(
              ordinal,
              task -> newTest(single.words(), filter, task.scratch()),
              ColumnFilter.Test.Kind.OPTIONAL));
    }
    return filters;
  }

  /// Null if there is no room for it.
  private static @Nullable JoinIndex indexColumn(
      Plan.JoinKey key, Chunk column, JoinMemory memory, Lease lease) {
    int rowCount = column.rowCount();

    KeySummary values = KeySummary.of(key.right().type(), column.column(0), rowCount);
    long bytes = JoinIndex.peakBytes(List.of(key), rowCount, values, false);
    long spareBytes = memory.spareBytes();
    if (!memory.grant().tryAdd(bytes)) {
      return null;
    }
    long before = lease.heldBytes();
    QueryContext query = memory.query;
    try (Scratch scratch = new Scratch(query.memory())) {
      TaskContext caller = new CallingThread(query, scratch);
      return JoinIndex.build(List.of(key), column, null, false, spareBytes, caller, lease);
    } finally {
      memory.grant().add(lease.heldBytes() - before - bytes);
    }
  }

  private static RowTest newTest(KeyWords keyWords, WordFilter filter, Scratch scratch) {
    return (values, rowCount, selected) -> {
      int mark = scratch.mark();
      LongVector words = keyWords.of(new Chunk(new Vector[] {values}, rowCount), scratch);
      int found = filter.select(words, rowCount, selected, scratch);
      boolean[] nulls = words.nulls();
      int kept = nulls == null ? found : 0;
      for (int i = 0; nulls != null && i < found; i++) {
        selected[kept] = selected[i];
        kept += nulls[selected[i]] ? 0 : 1;
      }
      scratch.release(mark);
      return kept;
    };
  }

  /// Filters are asked for while a scan is set up, outside any task.
  private record CallingThread(QueryContext query, Scratch scratch) implements TaskContext {
    @Override
    public void checkpoint() {}

    @Override
    public void parallel(int jobCount, Job job) {
      Jobs.run(this, jobCount, false, job);
    }
  }
}
