package io.sluice.engine;

import io.sluice.data.vector.Chunk;
import io.sluice.plan.Plan;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query's rows, computed as they are fetched. Reaching their end frees the statement.
final class StreamingResult implements Result {
  private final StatementScope scope;
  private final List<Field> fields;
  private final String tagStart;

  private long rowsFetched;
  private boolean isAtEnd;

  StreamingResult(StatementScope scope, Plan.Output output, String tagStart) {
    this.scope = scope;
    fields = Field.of(output);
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
    Chunk chunk = isAtEnd ? null : scope.fetch();
    if (chunk != null) {
      rowsFetched += chunk.rowCount();
    } else if (!isAtEnd) {
      isAtEnd = true;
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
    scope.close();
  }
}
