package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Bins;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.PartTask;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.Footprint;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.Claim;
import io.sluice.exec.spill.SpilledPartitions;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows of a [SortedAggregate] on disk, in parts that share no key.
///
/// A part that fits a task's claim becomes [SortedGroups]. A larger one is split again, and one of
/// its keys gets a part to itself, so that a key with most of the rows ends as a [LargeGroup].
final class SpilledGroups {
  private static final int MIN_PARTS = 8;
  private static final int MAX_PARTS = 256;

  /// What a task should have in memory for each part, so that its writes are not tiny.
  private static final long BYTES_PER_PART = 64 << 10;

  /// @param level how often the rows have been dealt out
  private record Part(SpilledRows rows, int level, boolean hasOneKey) {}

  /// One task's way to the disk.
  interface Writer {
    void add(Chunk rows, TaskContext task);

    void flush();
  }

  private final Plan.Aggregate node;
  private final List<Column> input;
  private final WorkArea area;
  private final QueryContext query;
  private final List<SqlType> keyTypes;
  private final int[] keyPositions;
  private final Footprint footprint;
  private final long laneBytes;
  private @Nullable SpilledPartitions partitions;
  private long rowCount;

  SpilledGroups(Plan.Aggregate node, List<Column> input, WorkArea area, QueryContext query) {
    this.node = node;
    this.input = input;
    this.area = area;
    this.query = query;
    keyTypes = Column.types(node.keys());
    keyPositions = Rows.positions(node.keys(), input);
    laneBytes = input.stream().mapToLong(column -> (long) column.type().lanes() * Long.BYTES).sum();
    footprint = SortedGroups.footprint(node, input);
  }

  Writer newWriter() {
    return newWriter(partitions(), query);
  }

  /// Once all writers are flushed.
  MorselSource results() {
    rowCount = partitions().parts().stream().mapToLong(SpilledRows::rowCount).sum();
    return source(parts(partitions(), 1));
  }

  private synchronized SpilledPartitions partitions() {
    if (partitions == null) {
      int count = keyTypes.isEmpty() ? 1 : maxPartCount();
      partitions = new SpilledPartitions(area, Column.types(input), count, 0, query);
    }
    return partitions;
  }

  private int maxPartCount() {
    return Math.clamp(new Claim(area, query).fairBytes() / BYTES_PER_PART, MIN_PARTS, MAX_PARTS);
  }

  private Writer newWriter(SpilledPartitions target, QueryContext owner) {
    SpilledPartitions.Writer dealer = target.newWriter(owner);
    return new Writer() {
      @Override
      public void add(Chunk rows, TaskContext task) {
        Scratch scratch = task.scratch();
        int mark = scratch.mark();
        Pieces.forEach(
            rows,
            scratch,
            piece -> {
              if (keyTypes.isEmpty()) {
                target.parts().getFirst().add(piece);
              } else {
                dealer.add(
                    piece, KeyHashes.of(keyTypes, piece.select(keyPositions), scratch), scratch);
              }
            });
        scratch.release(mark);
      }

      @Override
      public void flush() {
        dealer.flush();
      }
    };
  }

  private List<Part> parts(SpilledPartitions dealt, int level) {
    return dealt.parts().stream().map(rows -> new Part(rows, level, keyTypes.isEmpty())).toList();
  }

  private MorselSource source(List<Part> parts) {
    return new PartsSource<>(
        parts.stream().filter(part -> part.rows().rowCount() > 0).toList(),
        this::groupsOf,
        () -> parts.forEach(part -> part.rows().close()));
  }

  private MorselSource groupsOf(Part part, TaskContext task) {
    try (SpilledRows rows = part.rows()) {
      Claim claim = new Claim(area, task.query());
      long textBytes = Math.max(rows.sizeBytes() - rows.rowCount() * laneBytes, 0);
      long peakBytes = footprint.peakBytes(rows.rowCount(), textBytes, 2 * rows.sizeBytes());
      if (Footprint.fitsArrays(rows.rowCount(), textBytes) && claim.tryHold(peakBytes)) {
        CollectedRows collected = new CollectedRows(Column.types(input), task.query());
        rows.forEach(0, rows.chunkCount(), task, collected.newStage()::push);
        return new SortedGroups(node, input, collected, task).source(claim::close);
      }
      Chunk key = anyKey(rows, task);
      if (part.hasOneKey() || allHave(key, rows, task)) {
        return largeGroup(key, rows, task);
      }
      int count = Math.clamp(2 * peakBytes / claim.fairBytes(), 2, maxPartCount());
      return source(split(part, key, count, task));
    }
  }

  /// Other tasks may each have a large group too, so it gets threads and memory by its share of
  /// rows.
  private MorselSource largeGroup(Chunk key, SpilledRows rows, TaskContext task) {
    int threads = (int) Math.max(rows.rowCount() * query.threads() / rowCount, 1);
    WorkArea room = area.part(area.grant().allowedBytes() / query.threads() * threads);
    PartTask worker = new PartTask(task, threads);
    return new ChunkList(
        List.of(new LargeGroup(input, rows, room, worker).compute(key, node.calls())),
        worker::close);
  }

  /// The more rows a key has, the likelier it is the one.
  private Chunk anyKey(SpilledRows rows, TaskContext task) {
    int mark = task.scratch().mark();
    Chunk middle = rows.read(rows.chunkCount() / 2, task.scratch());
    Chunk key = middle.select(keyPositions).copy(middle.rowCount() / 2, 1, task.query().newLease());
    task.scratch().release(mark);
    return key;
  }

  private boolean allHave(Chunk key, SpilledRows rows, TaskContext task) {
    Scratch scratch = task.scratch();
    boolean isSame = true;
    for (int index = 0; isSame && index < rows.chunkCount(); index++) {
      task.checkpoint();
      int mark = scratch.mark();
      Chunk chunk = rows.read(index, scratch);
      isSame =
          Rows.select(
                  differ(chunk, key, scratch),
                  true,
                  0,
                  chunk.rowCount(),
                  scratch.ints(chunk.rowCount()))
              == 0;
      scratch.release(mark);
    }
    return isSame;
  }

  private List<Part> split(Part part, Chunk key, int count, TaskContext task) {
    SpilledRows own = area.newRows();
    SpilledPartitions others =
        new SpilledPartitions(area, Column.types(input), count, part.level(), query);
    Writer writer = newWriter(others, task.query());
    Scratch scratch = task.scratch();
    part.rows()
        .forEach(
            0,
            part.rows().chunkCount(),
            task,
            chunk -> {
              boolean[] differs = differ(chunk, key, scratch);
              int[] bins = scratch.ints(chunk.rowCount());
              Arrays.fill(bins, 0, chunk.rowCount(), 0);
              Bins.divert(bins, differs, chunk.rowCount(), 1);
              Bins.deal(chunk, bins, List.of(own::add, rest -> writer.add(rest, task)), scratch);
            });
    writer.flush();
    List<Part> parts = new ArrayList<>(parts(others, part.level() + 1));
    parts.add(new Part(own, part.level(), true));
    return parts;
  }

  private boolean[] differ(Chunk rows, Chunk key, Scratch scratch) {
    boolean[] differs = Rows.newFlags(rows.rowCount(), scratch);
    for (int column = 0; column < keyPositions.length; column++) {
      KeyEquality.markDifferent(
          keyTypes.get(column),
          rows.column(keyPositions[column]),
          Rows.all(),
          key.column(column),
          Rows.firstRowRepeated(),
          rows.rowCount(),
          differs);
    }
    return differs;
  }
}
