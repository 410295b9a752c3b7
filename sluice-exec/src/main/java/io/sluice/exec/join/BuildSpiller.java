package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledPartitions;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.List;

/// Deals a join's right rows out to disk, and at their end shares the grant out among a table that
/// stays, filters, and the tables of the other parts, which come and go.
final class BuildSpiller {
  private static final int MIN_PARTS = 8;
  private static final int MAX_PARTS = 256;

  /// Smaller writes and tables would cost more time than their memory is worth.
  private static final long MIN_WRITE_BYTES = 8 << 10;

  private static final long MIN_TABLE_BYTES = 64 << 10;

  /// A build that is so many times its grant gains less from a table that stays than from room.
  private static final int MAX_HYBRID_RATIO = 8;

  private final JoinShape shape;
  private final boolean keepsOrder;
  private final JoinMemory memory;
  private final KeyDealer dealer;
  private final long bufferBytes;
  private final int hashedCount;
  private final SpilledPartitions partitions;
  private final KeySummary[] summaries;

  BuildSpiller(JoinShape shape, boolean keepsOrder, JoinMemory memory) {
    this.shape = shape;
    this.keepsOrder = keepsOrder;
    this.memory = memory;
    dealer = new KeyDealer(shape, shape.buildKeys());
    memory.grant().startSpilling();
    bufferBytes = bufferBytes(memory.grant().fairBytes());
    memory.grant().add(2 * bufferBytes * memory.query.threads());
    hashedCount =
        shape.join.keys().isEmpty()
            ? 1
            : Math.clamp(bufferBytes / MIN_WRITE_BYTES, MIN_PARTS, MAX_PARTS);
    partitions =
        new SpilledPartitions(
            memory.area, Column.types(shape.build), hashedCount + 1, 0, bufferBytes);
    summaries = new KeySummary[shape.join.keys().size()];
    Arrays.fill(summaries, KeySummary.EMPTY);
  }

  Writer newWriter() {
    return new Writer();
  }

  /// Once every writer is flushed. The result lies in the lease.
  Build finish(TaskContext task, Lease lease) {
    List<SpilledRows> lists = partitions.parts();
    long wholeBytes = tableBytes(lists);
    // Without their pages, or now that others have ended, the rows may fit after all.
    if (memory.tryHold(wholeBytes)) {
      List<Block> all =
          lists.stream()
              .flatMap(rows -> Block.cut(rows, (_, _) -> true, memory.area).stream())
              .toList();
      JoinTable table =
          new JoinTable(shape, Block.load(all, shape.build, task, lease), 0, memory, task, lease);
      lists.forEach(SpilledRows::close);
      memory.hold(lease.heldBytes());
      return table;
    }
    long allowed = memory.grant().fairBytes();
    boolean nullsConcernAll = shape.isNullAware() && lists.getLast().rowCount() > 0;
    int residentCount =
        keepsOrder || nullsConcernAll || wholeBytes / MAX_HYBRID_RATIO > allowed
            ? 0
            : countFitting(allowed / 2);
    int threads = memory.query.threads();
    long room =
        Math.max((residentCount > 0 ? allowed / 3 : allowed / 3 * 2) / threads, MIN_TABLE_BYTES);
    long probeBufferBytes = bufferBytes(allowed);
    memory.hold(allowed);

    BuildPart[] parts = new BuildPart[hashedCount + 1];
    Jobs.run(
        task,
        hashedCount,
        true,
        (part, worker) -> parts[part] = refine(lists.get(part), 1, Long.MAX_VALUE, room, worker));
    parts[hashedCount] = BuildPart.of(cut(lists.getLast(), room));
    SpilledBuild.Layout layout =
        new SpilledBuild.Layout(List.of(parts), residentCount, room, probeBufferBytes);
    SpilledBuild build =
        new SpilledBuild(
            keepsOrder ? shape.tagged() : shape,
            layout,
            List.of(summaries),
            keepsOrder ? 0 : allowed / 8,
            memory,
            task,
            lease);
    long largest =
        Arrays.stream(parts)
            .flatMap(BuildPart::allBlocks)
            .mapToLong(block -> tableBytes(block.rowCount(), block.sizeBytes()))
            .max()
            .orElse(0);
    memory.hold(
        lease.heldBytes() + threads * Math.max(Math.min(largest, room), 2 * probeBufferBytes));
    return build;
  }

  /// With their arrays, the buffers of all threads take a third of a share.
  private long bufferBytes(long shareBytes) {
    return Math.min(shareBytes / 6 / memory.query.threads(), SpilledPartitions.MAX_BUFFER_BYTES);
  }

  /// How many of the first parts one table can have.
  private int countFitting(long bytes) {
    int count = 0;
    while (count < hashedCount && tableBytes(partitions.parts().subList(0, count + 1)) <= bytes) {
      count++;
    }
    return count;
  }

  /// Deals a part out again while that makes it smaller. What one key holds stays in blocks, and so
  /// does a part that is hardly too large.
  private BuildPart refine(
      SpilledRows rows, int level, long parentRows, long room, TaskContext task) {
    long rowCount = rows.rowCount();
    long tables = tableBytes(rowCount, rows.sizeBytes()) / room;
    if (tables < 2 || hashedCount == 1 || rowCount > parentRows - parentRows / 8 || rowCount == 1) {
      return BuildPart.of(cut(rows, room));
    }
    int count = Math.clamp(2 * Math.min(tables, MAX_PARTS), MIN_PARTS, hashedCount);
    SpilledPartitions target =
        new SpilledPartitions(memory.area, Column.types(shape.build), count, level, bufferBytes);
    List<BuildPart> children =
        dealer.split(rows, level, target, task).stream()
            .map(child -> refine(child, level + 1, rowCount, room, task))
            .toList();
    return new BuildPart(List.of(), children, level);
  }

  private List<Block> cut(SpilledRows rows, long room) {
    boolean fitsWhole = tableBytes(rows.rowCount(), rows.sizeBytes()) <= room;
    return Block.cut(
        rows, (count, bytes) -> fitsWhole || tableBytes(count, bytes) <= room, memory.area);
  }

  private long tableBytes(List<SpilledRows> lists) {
    return tableBytes(
        lists.stream().mapToLong(SpilledRows::rowCount).sum(),
        lists.stream().mapToLong(SpilledRows::sizeBytes).sum());
  }

  private long tableBytes(long rowCount, long spilledBytes) {
    return memory.tableBytes(
        rowCount, spilledBytes, summaries.length == 0 ? KeySummary.UNKNOWN : summaries[0]);
  }

  /// For one thread at a time.
  final class Writer {
    private final SpilledPartitions.Writer writer = partitions.newWriter(memory.query);
    private final int[] keyPositions = shape.buildKeys();

    void add(Chunk chunk, Scratch scratch) {
      int mark = scratch.mark();
      writer.addTo(dealer.partsOf(chunk, 0, hashedCount, scratch), chunk, scratch);
      scratch.release(mark);
      for (int key = 0; key < keyPositions.length; key++) {
        int position = keyPositions[key];
        KeySummary summary =
            KeySummary.of(
                shape.build.get(position).type(), chunk.column(position), chunk.rowCount());
        synchronized (summaries) {
          summaries[key] = summaries[key].union(summary);
        }
      }
    }

    void flush() {
      writer.flush();
    }
  }
}
