package io.sluice.exec.join;

import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledPartitions;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.plan.Column;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;

/// The left rows that wait on disk for their part of a spilled build. Any task may add to them, and
/// take some to join. Thread-safe.
final class Backlog {
  /// So many times the build's bytes are worth one more reading of the build. That bounds the disk
  /// space, and lets a LIMIT end a probe side that has no end.
  private static final int LONG_RATIO = 16;

  private static final long MIN_LONG_BYTES = 4 << 20;

  /// Left rows, which their taker closes, and what they must meet.
  record Work(SpilledRows rows, BuildPart part) {}

  private final SpilledBuild build;
  private final SpilledPartitions partitions;
  private final Deque<Work> work = new ConcurrentLinkedDeque<>();
  private final AtomicInteger chunksSinceLook = new AtomicInteger();

  Backlog(SpilledBuild build) {
    this.build = build;
    partitions =
        new SpilledPartitions(
            build.memory.area,
            Column.types(build.shape.left),
            build.layout.parts().size(),
            0,
            build.layout.bufferBytes());
  }

  SpilledPartitions.Writer newWriter(TaskContext task) {
    return partitions.newWriter(task.query());
  }

  /// To be asked after each chunk. It looks only now and then.
  boolean hasGrownLong() {
    return chunksSinceLook.incrementAndGet() % partitions.parts().size() == 0
        && sizeBytes() > Math.max(LONG_RATIO * build.sizeBytes, MIN_LONG_BYTES);
  }

  long sizeBytes() {
    return partitions.parts().stream().mapToLong(SpilledRows::sizeBytes).sum();
  }

  /// Turns the rows written so far into work. A part with more than a task's share is cut.
  synchronized void release() {
    List<SpilledRows> parts = partitions.parts();
    long total = parts.stream().mapToLong(SpilledRows::rowCount).sum();
    for (int part = 0; total > 0 && part < parts.size(); part++) {
      SpilledRows rows = parts.get(part);
      int chunks = rows.chunkCount();
      long pieces =
          Math.max(Math.round((double) rows.rowCount() / total * build.memory.query.threads()), 1);
      for (int step = (int) Math.ceilDiv(chunks, pieces); chunks > 0; chunks -= step) {
        SpilledRows piece = build.memory.area.newRows();
        rows.moveTo(piece, Math.min(step, chunks));
        Work next = new Work(piece, build.partnerOf(part));
        if (pieces > 1) {
          work.addFirst(next);
        } else {
          work.addLast(next);
        }
      }
    }
  }

  boolean hasWork() {
    return !work.isEmpty();
  }

  /// Joins until no work is left, with any other tasks that do the same.
  void drain(PartJoiner joiner) {
    for (Work next; (next = work.poll()) != null; ) {
      joiner.join(next, work::addFirst);
    }
  }
}
