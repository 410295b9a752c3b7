package io.sluice.engine;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.files.format.LineEncoder;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// The result of `COPY TO STDOUT`: a query's rows as lines or, without an encoder, as they are.
final class CopiedResult implements Result {
  private final Result rows;
  private final @Nullable LineEncoder encoder;
  private final ByteBuilder bytes = new ByteBuilder(Allocator.HEAP, 256);
  private final int[] offsets = new int[Chunk.MAX_ROWS + 1];
  private boolean hasStarted;

  CopiedResult(Result rows, @Nullable LineEncoder encoder) {
    this.rows = rows;
    this.encoder = encoder;
  }

  @Override
  public boolean hasRows() {
    return true;
  }

  @Override
  public List<Field> fields() {
    return encoder == null ? rows.fields() : List.of(new Field("line", SqlType.TEXT));
  }

  @Override
  public boolean isBinaryCopy() {
    return encoder == null;
  }

  @Override
  public OptionalInt copiedColumns() {
    return OptionalInt.of(rows.fields().size());
  }

  @Override
  public @Nullable Chunk next() {
    if (encoder == null) {
      return rows.next();
    }
    bytes.setLength(0);
    if (!hasStarted) {
      hasStarted = true;
      encoder.writeHeaderLine(bytes);
      if (bytes.length() > 0) {
        offsets[1] = bytes.length() - 1;
        return lines(1);
      }
    }
    Chunk chunk = rows.next();
    if (chunk == null) {
      return null;
    }
    encoder.writeLines(chunk, bytes, offsets);
    // Each line moves back over the ends of those before it.
    for (int row = 0, start = 0; row < chunk.rowCount(); row++) {
      int length = offsets[row + 1] - 1 - start;
      System.arraycopy(bytes.bytes(), start, bytes.bytes(), offsets[row], length);
      start += length + 1;
      offsets[row + 1] = offsets[row] + length;
    }
    return lines(chunk.rowCount());
  }

  @Override
  public String commandTag() {
    return rows.commandTag();
  }

  @Override
  public long rowsWritten() {
    return 0;
  }

  @Override
  public void close() {
    rows.close();
  }

  private Chunk lines(int count) {
    TextEntries entries = new TextEntries(bytes.bytes(), offsets, count, false);
    return new Chunk(new Vector[] {new TextVector(entries, null, null)}, count);
  }
}
