package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import org.jspecify.annotations.Nullable;

/// The groups of partitioned states. Each reader merges the slices of its morsels, one at a time. A
/// partial aggregate passes them on unmerged when merging would gain little.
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
    return merges ? new MergingReader(task) : new PassingReader(task.scratch());
  }

  private abstract class SliceReader implements Reader {
    private int nextSlice;
    private int endSlice;

    /// Leaves the current slice, read to its end or not.
    abstract void leaveSlice();

    abstract void enterSlice(int slice);

    abstract @Nullable Chunk nextOfSlice();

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
        enterSlice(nextSlice++);
        chunk = nextOfSlice();
      }
      return chunk;
    }
  }

  private final class MergingReader extends SliceReader {
    private final TaskContext task;
    private final GroupTable table;
    private final RangeSource.Slicer slicer;
    private int nextGroup;

    MergingReader(TaskContext task) {
      this.task = task;
      table = new GroupTable(layout, task.query());
      slicer = output.newSlicer(table, task);
    }

    @Override
    void leaveSlice() {
      if (table.groupCount() > 0) {
        table.clear();
      }
      nextGroup = 0;
    }

    @Override
    void enterSlice(int slice) {
      partitions.merge(slice, table, task);
    }

    @Override
    @Nullable Chunk nextOfSlice() {
      int count = Math.min(Chunk.MAX_ROWS, table.groupCount() - nextGroup);
      nextGroup += count;
      return count == 0 ? null : slicer.slice(nextGroup - count, count);
    }

    @Override
    public void close() {
      table.close();
    }
  }

  private final class PassingReader extends SliceReader {
    private final Scratch scratch;
    private Partitions.@Nullable Cursor cursor;

    PassingReader(Scratch scratch) {
      this.scratch = scratch;
    }

    @Override
    void leaveSlice() {
      cursor = null;
    }

    @Override
    void enterSlice(int slice) {
      cursor = partitions.new Cursor(slice);
    }

    @Override
    @Nullable Chunk nextOfSlice() {
      Chunk states = cursor == null ? null : cursor.next(scratch);
      return states == null ? null : output.partialOutput(states, scratch);
    }
  }
}
