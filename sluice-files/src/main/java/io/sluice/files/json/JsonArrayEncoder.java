package io.sluice.files.json;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.files.format.FileEncoder;
import io.sluice.files.format.OutputFile;

/// Writes one file as an array, with an object on each line.
final class JsonArrayEncoder implements FileEncoder {
  private final JsonLinesEncoder lines;
  private boolean hasRows;

  JsonArrayEncoder(JsonLinesEncoder lines) {
    this.lines = lines;
  }

  @Override
  public int rowsPerBlock() {
    return lines.rowsPerBlock();
  }

  @Override
  public void writeHeader(OutputFile file) {
    write("[\n", file);
  }

  @Override
  public Block newBlock(Lease lease, int expectedRows) {
    Block rows =
        lines.newBlock(
            lease,
            expectedRows,
            (chunk, out) -> {
              for (int row = 0; row < chunk.rowCount(); row++) {
                if (out.length() > 0) {
                  out.append(',');
                  out.append('\n');
                }
                lines.writeLine(chunk, row, out);
                out.setLength(out.length() - 1);
              }
            });
    return new Block() {
      @Override
      public void add(Chunk chunk) {
        rows.add(chunk);
      }

      @Override
      public void encode() {
        rows.encode();
      }

      @Override
      public void writeTo(OutputFile file) {
        if (hasRows) {
          write(",\n", file);
        }
        hasRows = true;
        rows.writeTo(file);
      }
    };
  }

  @Override
  public void writeFooter(OutputFile file) {
    write("\n]\n", file);
  }

  private void write(String text, OutputFile file) {
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 8);
    out.append(text);
    lines.compression().compress(out, Allocator.HEAP);
    file.write(out);
  }
}
