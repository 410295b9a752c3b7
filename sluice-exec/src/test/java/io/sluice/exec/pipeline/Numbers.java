package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/// Consecutive numbers, in morsels of given numbers of chunks.
final class Numbers implements MorselSource {
  private final int rowsPerChunk;
  private final long[] starts;
  private final int[] chunkCounts;

  Numbers(long first, int rowsPerChunk, int... chunkCounts) {
    this(rowsPerChunk, new long[chunkCounts.length], chunkCounts);
    long next = first;
    for (int morsel = 0; morsel < starts.length; morsel++) {
      starts[morsel] = next;
      next += (long) chunkCounts[morsel] * rowsPerChunk;
    }
  }

  private Numbers(int rowsPerChunk, long[] starts, int[] chunkCounts) {
    this.rowsPerChunk = rowsPerChunk;
    this.starts = starts;
    this.chunkCounts = chunkCounts;
  }

  /// A quarter of the morsels are empty.
  static Numbers random(Random random, long first, int rowsPerChunk, int morselCount) {
    int[] chunkCounts = new int[morselCount];
    Arrays.setAll(chunkCounts, _ -> random.nextInt(4) == 0 ? 0 : random.nextInt(1, 9));
    return new Numbers(first, rowsPerChunk, chunkCounts);
  }

  static List<Long> range(long from, long to) {
    List<Long> numbers = new ArrayList<>();
    for (long number = from; number < to; number++) {
      numbers.add(number);
    }
    return numbers;
  }

  static Chunk chunk(long first, int rowCount) {
    long[] values = new long[rowCount];
    Arrays.setAll(values, row -> first + row);
    return new Chunk(new Vector[] {new LongVector(values, null)}, rowCount);
  }

  static List<Long> of(Chunk chunk) {
    List<Long> numbers = new ArrayList<>();
    for (int row = 0; row < chunk.rowCount(); row++) {
      numbers.add(((LongVector) chunk.column(0)).values()[row]);
    }
    return numbers;
  }

  /// The number after the last.
  long end() {
    int last = starts.length - 1;
    return starts[last] + (long) chunkCounts[last] * rowsPerChunk;
  }

  Source feed() {
    return new MorselFeed(() -> this, null);
  }

  /// One node's share of a distributed scan, in which each morsel is a lane.
  Source feed(List<Integer> morsels) {
    long[] ownStarts = new long[morsels.size()];
    int[] ownCounts = new int[morsels.size()];
    Arrays.setAll(ownStarts, i -> starts[morsels.get(i)]);
    Arrays.setAll(ownCounts, i -> chunkCounts[morsels.get(i)]);
    return new MorselFeed(
        () -> new Numbers(rowsPerChunk, ownStarts, ownCounts),
        new MorselFeed.Lanes(starts.length, morsels));
  }

  @Override
  public int open(TaskContext task) {
    return starts.length;
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new Reader() {
      private int morsel;
      private int chunksRead;

      @Override
      public void start(int next) {
        morsel = next;
        chunksRead = 0;
      }

      @Override
      public Chunk next() {
        return chunksRead == chunkCounts[morsel]
            ? null
            : chunk(starts[morsel] + (long) rowsPerChunk * chunksRead++, rowsPerChunk);
      }
    };
  }
}
