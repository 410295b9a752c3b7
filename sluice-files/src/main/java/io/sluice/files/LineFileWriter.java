package io.sluice.files;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.spi.LineWriter;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.LineEncoder;

/// Writes one file of lines, which other nodes may have formatted.
final class LineFileWriter extends SingleFileWriter implements LineWriter {
  private final LineEncoder encoder;

  LineFileWriter(String name, LineEncoder encoder, QueryContext query) {
    super(name, encoder, query);
    this.encoder = encoder;
  }

  @Override
  public TextVector format(Chunk rows, Allocator allocator) {
    ByteBuilder lines = encoder.newBuffer(allocator, rows.rowCount());
    int[] offsets = allocator.ints(rows.rowCount() + 1);
    offsets[0] = 0;
    encoder.writeLines(rows, lines, offsets);
    return new TextVector(
        new TextEntries(lines.bytes(), offsets, rows.rowCount(), false), null, null);
  }

  @Override
  public Block newBlockOfLines(TaskContext task) {
    return newBlock(
        (lease, expectedRows) ->
            encoder.newBlock(
                lease,
                expectedRows,
                (chunk, out) -> {
                  int count = chunk.rowCount();
                  TextVector lines = (TextVector) chunk.column(0);
                  assert lines.codes() == null : "lines lie end to end";
                  out.append(lines.bytes(), lines.start(0), lines.end(count - 1));
                }));
  }
}
