package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import org.jspecify.annotations.Nullable;

/// Frames of an aggregate that collects its rows. A skipped row costs a frame nothing.
final class CollectedFrames {
  private final AggregateCall call;
  private final Chunk arguments;
  private final KeptRows kept;
  private final int[] keptRows;

  CollectedFrames(AggregateCall call, Chunk arguments, boolean @Nullable [] skipped, Lease lease) {
    this.call = call;
    this.arguments = arguments;
    kept = KeptRows.of(skipped, arguments.rowCount(), lease);
    keptRows = lease.ints(arguments.rowCount());
    for (int row = 0; row < arguments.rowCount(); row++) {
      keptRows[kept.before(row)] = row;
    }
  }

  FrameAggregator.Reader newReader(TaskContext task) {
    Collecting collecting = new Collecting(call, task);
    return new FrameAggregator.Reader() {
      @Override
      public Vector compute(Frames frames) {
        collecting.begin(frames.count());
        for (int frame = 0; frame < frames.count(); frame++) {
          add(frames, frame, collecting, task.scratch());
        }
        return collecting.results();
      }

      @Override
      public void close() {
        collecting.close();
      }
    };
  }

  private void add(Frames frames, int frame, Collecting collecting, Scratch scratch) {
    int first = kept.before(frames.starts()[0][frame]);
    if (frames.pieceCount() == 1) {
      collecting.add(arguments, keptRows, first, kept.before(frames.ends()[0][frame]));
      return;
    }
    int capacity = 0;
    for (int piece = 0; piece < frames.pieceCount(); piece++) {
      capacity += frames.ends()[piece][frame] - frames.starts()[piece][frame];
    }
    int mark = scratch.mark();
    int[] rows = scratch.ints(capacity);
    int count = 0;
    for (int piece = 0; piece < frames.pieceCount(); piece++) {
      int from = kept.before(frames.starts()[piece][frame]);
      int length = kept.before(frames.ends()[piece][frame]) - from;
      System.arraycopy(keptRows, from, rows, count, length);
      count += length;
    }
    collecting.add(arguments, rows, 0, count);
    scratch.release(mark);
  }
}
