package io.sluice.engine;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The result of a statement that has ended: a command tag, and perhaps some lines of text.
record FinishedResult(
    String commandTag, long rowsWritten, List<Field> fields, Iterator<String> lines)
    implements Result {
  static Result of(String commandTag, long rowsWritten) {
    return new FinishedResult(commandTag, rowsWritten, List.of(), Collections.emptyIterator());
  }

  static Result ofLines(String commandTag, String column, List<String> lines) {
    return new FinishedResult(
        commandTag, 0, List.of(new Field(column, SqlType.TEXT)), lines.iterator());
  }

  @Override
  public boolean hasRows() {
    return !fields.isEmpty();
  }

  @Override
  public @Nullable Chunk next() {
    return lines.hasNext()
        ? new Chunk(new Vector[] {Values.repeat(SqlType.TEXT, lines.next(), 1)}, 1)
        : null;
  }

  @Override
  public void close() {}
}
