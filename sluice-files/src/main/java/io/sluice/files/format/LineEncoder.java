package io.sluice.files.format;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// An encoder whose rows are lines that depend on no other row.
public interface LineEncoder extends FileEncoder {
  /// Appends the line that names the columns, if there is one.
  void writeHeaderLine(ByteBuilder out);

  @Override
  default void writeHeader(OutputFile file) {
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 256);
    writeHeaderLine(out);
    compression().compress(out, Allocator.HEAP);
    file.write(out);
  }

  /// Appends the row, with its line end. Thread-safe.
  void writeLine(Chunk chunk, int row, ByteBuilder out);

  /// Appends every row. Thread-safe.
  ///
  /// @param ends if given, gets the length of `out` after each row, from index 1 on
  default void writeLines(Chunk chunk, ByteBuilder out, int @Nullable [] ends) {
    for (int row = 0; row < chunk.rowCount(); row++) {
      writeLine(chunk, row, out);
      if (ends != null) {
        ends[row + 1] = out.length();
      }
    }
  }

  default Compression compression() {
    return Compression.NONE;
  }

  /// Has about the room that so many lines need.
  ByteBuilder newBuffer(Allocator allocator, int lineCount);

  @Override
  default Block newBlock(Lease lease, int expectedRows) {
    return newBlock(lease, expectedRows, (chunk, out) -> writeLines(chunk, out, null));
  }

  /// A block to which `writeLines` appends each chunk.
  default Block newBlock(Lease lease, int expectedRows, BiConsumer<Chunk, ByteBuilder> writeLines) {
    ByteBuilder out = newBuffer(lease, expectedRows);
    return new Block() {
      @Override
      public void add(Chunk chunk) {
        writeLines.accept(chunk, out);
      }

      @Override
      public void encode() {
        compression().compress(out, lease);
      }

      @Override
      public void writeTo(OutputFile file) {
        file.write(out);
      }
    };
  }
}
