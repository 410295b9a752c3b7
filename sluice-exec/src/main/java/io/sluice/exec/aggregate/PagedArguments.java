package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.sort.PagedRows;
import org.jspecify.annotations.Nullable;

/// A window aggregate's rows on disk.
///
/// @param columns where its arguments stand among the rows' columns
/// @param filter likewise; only rows where it is true count
public record PagedArguments(PagedRows rows, int[] columns, @Nullable Integer filter) {
  /// @param skipped the rows that do not count; null for none
  record Page(Chunk arguments, boolean @Nullable [] skipped) {}

  Page read(int page, Method method, Allocator allocator) {
    Chunk arguments = rows.read(page, columns, allocator);
    Vector passes = filter == null ? null : rows.read(page, filter, allocator);
    return new Page(
        arguments,
        RowStates.skipped(method.needed(arguments), passes, arguments.rowCount(), allocator));
  }
}
