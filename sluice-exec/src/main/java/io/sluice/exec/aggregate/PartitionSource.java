package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/// The states of partitions in memory. Each reader merges the slices of its morsels, one at a time.
final class PartitionSource implements MorselSource {
  private static final int MORSEL_ROWS = 1 << 15;

  private final Partitions partitions;
  private final boolean mayRepeat;
  private final Runnable onClose;
  private int slicesPerMorsel;
  private boolean merges;

  /// @param mayRepeat whether states may stay unmerged, where merging would gain little
  PartitionSource(Partitions partitions, boolean mayRepeat, Runnable onClose) {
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
    Partitions.Cursor slices = partitions.new Cursor(merges, task);
    return new Reader() {
      private int nextSlice;
      private int endSlice;

      @Override
      public void start(int morsel) {
        nextSlice = morsel * slicesPerMorsel;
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
}
