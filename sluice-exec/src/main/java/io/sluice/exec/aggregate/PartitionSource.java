package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.io.Reader;
import java.util.BitSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// The states of partitions in memory. Each reader merges the slices of its morsels, one at a time.
final class PartitionSource implements MorselSource {
  private static final int MORSEL_ROWS = 1 << 15;

  private final Partitions partitions;
  private final boolean mayRepeat;
  private final @Nullable CountSieve sieve;
  private final IntConsumer onProgress;
  private final Runnable onClose;
  private final BitSet readSlices = new BitSet();
  private int slicesPerMorsel;
  private boolean merges;

  /// @param mayRepeat whether states may stay unmerged, where merging would gain little
  /// @param onProgress learns the first partition that is still needed
  PartitionSource(
      Partitions partitions,
      boolean mayRepeat,
      @Nullable CountSieve sieve,
      IntConsumer onProgress,
      Runnable onClose) {
    this.sieve = sieve;
    this.onProgress = onProgress;
    this.partitions = partitions;
    this.mayRepeat = mayRepeat;
    this.onClose = onClose;
  }

  @Override
  public int open(TaskContext task) {
    merges = !mayRepeat || partitions.isWorthMerging(task);
    slicesPerMorsel =
        (int) Math.ceilDiv((long) MORSEL_ROWS * partitions.sliceCount(), partitions.rowCount());
    return Math.ceilDiv(partitions.sliceCount(), slicesPerMorsel);
  }

  @Override
  public Reader newReader(TaskContext task) {
    Partitions.Cursor slices = partitions.new Cursor(merges, sieve, task);
    return new Reader() {
      private int nextSlice;
      private int firstSlice;
      private int endSlice;

      @Override
      public void start(int morsel) {
        firstSlice = morsel * slicesPerMorsel;
        nextSlice = firstSlice;
        endSlice = Math.min(nextSlice + slicesPerMorsel, partitions.sliceCount());
        slices.start(nextSlice++);
      }

      @Override
      public @Nullable Chunk next() {
        Chunk chunk = slices.next();
        while (chunk == null && nextSlice < endSlice) {
          slices.start(nextSlice++);
          chunk = slices.next();
        }
        if (chunk == null) {
          markRead(firstSlice, endSlice);
        }
        return chunk;
      }

      @Override
      public void close() {
        slices.close();
      }
    };
  }

  @Override
  public void close() {
    onClose.run();
  }

  private synchronized void markRead(int firstSlice, int endSlice) {
    readSlices.set(firstSlice, endSlice);
    onProgress.accept(partitions.firstPartition(readSlices.nextClearBit(0)));
  }
}
