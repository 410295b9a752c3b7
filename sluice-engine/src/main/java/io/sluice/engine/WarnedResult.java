package io.sluice.engine;

import io.sluice.data.vector.Chunk;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// A result with the warnings of its statement.
record WarnedResult(Result plain, List<Warning> warnings) implements Result {
  static Result of(Result plain, List<Warning> warnings) {
    return warnings.isEmpty() ? plain : new WarnedResult(plain, List.copyOf(warnings));
  }

  @Override
  public boolean hasRows() {
    return plain.hasRows();
  }

  @Override
  public List<Field> fields() {
    return plain.fields();
  }

  @Override
  public ZoneId zone() {
    return plain.zone();
  }

  @Override
  public @Nullable Chunk next() {
    return plain.next();
  }

  @Override
  public String commandTag() {
    return plain.commandTag();
  }

  @Override
  public long rowsWritten() {
    return plain.rowsWritten();
  }

  @Override
  public void close() {
    plain.close();
  }

  @Override
  public OptionalInt copiedColumns() {
    return plain.copiedColumns();
  }

  @Override
  public boolean isBinaryCopy() {
    return plain.isBinaryCopy();
  }

  @Override
  public boolean hasChunk() {
    return plain.hasChunk();
  }
}
