package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;

/// A file that is a list of its blocks' rows.
final class BlockList implements BlockWriter {
  private final int rowsPerBlock;
  private final List<List<Long>> blocks = new ArrayList<>();

  BlockList(int rowsPerBlock) {
    this.rowsPerBlock = rowsPerBlock;
  }

  /// Checks for the numbers from zero on, in blocks of which only the last may be short.
  void checkHolds(long rowCount) {
    List<List<Long>> expected = new ArrayList<>();
    for (long first = 0; first < rowCount; first += rowsPerBlock) {
      expected.add(Numbers.range(first, Math.min(first + rowsPerBlock, rowCount)));
    }
    Checks.equal(expected, blocks, "the blocks");
  }

  @Override
  public int rowsPerBlock() {
    return rowsPerBlock;
  }

  @Override
  public Block newBlock(TaskContext task) {
    return new Block() {
      private final List<Long> rows = new ArrayList<>();
      private int encodeCount;

      @Override
      public void add(Chunk chunk) {
        Checks.equal(0, encodeCount, "encodings before a chunk");
        rows.addAll(Numbers.of(chunk));
      }

      @Override
      public void encode() {
        encodeCount++;
      }

      @Override
      public void append() {
        Checks.equal(1, encodeCount, "encodings of a block");
        blocks.add(rows);
      }
    };
  }

  @Override
  public void commit() {}

  @Override
  public void close() {}
}
