package io.sluice.engine;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// A query's rows, computed as they are fetched. Reaching their end frees the statement.
final class StreamingResult implements Result {
  private final StatementScope scope;
  private final List<Field> fields;
  private final String tagStart;

  private final Queue<Chunk> ahead = new ArrayDeque<>(0);
  private long rowsFetched;
  private boolean isAtEnd;

  StreamingResult(StatementScope scope, List<Field> fields, String tagStart) {
    this.scope = scope;
    this.fields = fields;
    this.tagStart = tagStart;
  }

  @Override
  public boolean hasRows() {
    return true;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public ZoneId zone() {
    return scope.clock().zone();
  }

  @Override
  public @Nullable Chunk next() {
    Chunk chunk = ahead.isEmpty() && !isAtEnd ? scope.fetch() : ahead.poll();
    if (chunk != null) {
      rowsFetched += chunk.rowCount();
      scope.logged().addRows(chunk.rowCount());
    } else {
      isAtEnd = true;
      scope.logged().succeed();
      close();
    }
    return chunk;
  }

  @Override
  public String commandTag() {
    return tagStart + rowsFetched;
  }

  @Override
  public long rowsWritten() {
    return 0;
  }

  @Override
  public void close() {
    ahead.clear();
    scope.close();
  }

  /// Waits for a chunk's worth of rows, or for all, while the statement can still run again unseen.
  void fetchAhead() {
    for (int rows = 0; rows < Chunk.MAX_ROWS && !isAtEnd; ) {
      Chunk chunk = scope.nextChunk();
      isAtEnd = chunk == null;
      if (chunk != null) {
        rows += chunk.rowCount();
        // The last one stays good, since nothing more is fetched until it has been used.
        ahead.add(rows < Chunk.MAX_ROWS ? chunk.copy(0, chunk.rowCount(), Allocator.HEAP) : chunk);
      }
    }
  }

  @Override
  public boolean hasChunk() {
    return !ahead.isEmpty() || !isAtEnd && scope.hasChunk();
  }
}
