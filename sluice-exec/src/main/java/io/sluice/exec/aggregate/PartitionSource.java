package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import org.jspecify.annotations.Nullable;

/// The groups of partitioned states. Each reader merges the slices of its morsels, one at a time. A
/// partial aggregate passes them on unmerged when merging would gain little, but still collapses
/// hot groups.
final class PartitionSource implements MorselSource {
  private static final int MORSEL_ROWS = 1 << 15;

  private final StateLayout layout;
  private final GroupOutput output;
  private final Partitions partitions;
  private int slicesPerMorsel;
  private boolean merges = true;

  PartitionSource(StateLayout layout, GroupOutput output, Partitions partitions) {
    this.layout = layout;
    this.output = output;
    this.partitions = partitions;
  }

  @Override
  public int open(TaskContext task) {
    if (output.isPartial()) {
      GroupTable sample = new GroupTable(layout, task.query());
      merges = partitions.isWorthMerging(sample, task);
      sample.close();
    }
    slicesPerMorsel =
        (int) Math.ceilDiv((long) MORSEL_ROWS * partitions.sliceCount(), partitions.rowCount());
    return Math.ceilDiv(partitions.sliceCount(), slicesPerMorsel);
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new SliceReader(task);
  }

  private final class SliceReader implements Reader {
    private final TaskContext task;
    private final GroupTable table;
    private final RangeSource.Slicer slicer;
    private int nextSlice;
    private int endSlice;
    private int nextGroup;
    private Partitions.@Nullable Cursor unmerged;

    SliceReader(TaskContext task) {
      this.task = task;
      table = new GroupTable(layout, task.query());
      slicer = output.newSlicer(table, task);
    }

    @Override
    public void start(int morsel) {
      nextSlice = morsel * slicesPerMorsel;
      endSlice = Math.min(nextSlice + slicesPerMorsel, partitions.sliceCount());
      leaveSlice();
    }

    @Override
    public @Nullable Chunk next() {
      Chunk chunk = nextOfSlice();
      while (chunk == null && nextSlice < endSlice) {
        leaveSlice();
        if (merges || partitions.isSwollen(nextSlice)) {
          partitions.merge(nextSlice++, table, task);
        } else {
          unmerged = partitions.new Cursor(nextSlice++);
        }
        chunk = nextOfSlice();
      }
      return chunk;
    }

    @Override
    public void close() {
      table.close();
    }

    private void leaveSlice() {
      if (table.groupCount() > 0) {
        table.clear();
      }
      nextGroup = 0;
      unmerged = null;
    }

    private @Nullable Chunk nextOfSlice() {
      if (unmerged != null) {
        Chunk states = unmerged.next(task.scratch());
        return states == null ? null : output.partialOutput(states, task.scratch());
      }
      int count = Math.min(Chunk.MAX_ROWS, table.groupCount() - nextGroup);
      nextGroup += count;
      return count == 0 ? null : slicer.slice(nextGroup - count, count);
    }
  }
}
