package io.sluice.exec.aggregate;

import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.rows.Rows;

/// Collects a group into one value that is written from left to right, so that it alone need be in
/// memory. A group without rows gives NULL.
abstract class Listing implements Collector {
  private long rowsWritten;

  /// Writes more rows, at least one.
  ///
  /// @param rowsBefore how many of the group's rows have been written
  abstract void write(
      Chunk arguments, int[] rows, int from, int to, long rowsBefore, ByteBuilder out);

  /// Completes the value that begins at `start`.
  abstract void end(int start, ByteBuilder out);

  @Override
  public final void collect(Chunk arguments, int[] rows, int from, int to, VectorBuilder results) {
    TextVectorBuilder texts = (TextVectorBuilder) results;
    int start = texts.bytes().length();
    if (from < to) {
      write(arguments, rows, from, to, 0, texts.bytes());
    }
    endValue(to - from, start, texts);
  }

  @Override
  public final void collect(SpilledArguments arguments, VectorBuilder results) {
    TextVectorBuilder texts = (TextVectorBuilder) results;
    int start = texts.bytes().length();
    rowsWritten = 0;
    arguments.forEach(
        chunk -> {
          write(chunk, Rows.all(), 0, chunk.rowCount(), rowsWritten, texts.bytes());
          rowsWritten += chunk.rowCount();
        });
    endValue(rowsWritten, start, texts);
  }

  private void endValue(long rowCount, int start, TextVectorBuilder texts) {
    if (rowCount == 0) {
      texts.appendNull();
    } else {
      end(start, texts.bytes());
      texts.endValue();
    }
  }
}
