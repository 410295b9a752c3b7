package io.sluice.exec.aggregate;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Sequences;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.PagedRows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/// One task's frames of an aggregate that collects its rows, when those lie on disk. It holds the
/// rows that count within a span of pages, so a frame's own rows have to fit in memory.
final class PagedCollection implements FrameAggregator.Reader {
  private final AggregateCall call;
  private final PagedArguments arguments;
  private final PagedRows rows;
  private final TaskContext task;
  private final Lease lease;
  private final Collecting collecting;

  /// The arguments, and last each row's position.
  private final RowBuffer held;

  private int firstPage;
  private int endPage;

  PagedCollection(AggregateCall call, PagedArguments arguments, TaskContext task) {
    this.call = call;
    this.arguments = arguments;
    this.task = task;
    rows = arguments.rows();
    lease = task.query().newLease();
    collecting = new Collecting(call, task);
    held =
        new RowBuffer(
            Stream.concat(call.arguments().stream().map(Column::type), Stream.of(SqlType.BIGINT))
                .toList(),
            lease,
            1);
  }

  @Override
  public Vector compute(Frames frames) {
    try {
      collecting.begin(frames.count());
      for (int frame = 0; frame < frames.count(); frame++) {
        add(frames, frame);
      }
      return collecting.results();
    } catch (SluiceException error) {
      if (error.state() != SqlState.OUT_OF_MEMORY) {
        throw error;
      }
      throw new SluiceException(
              SqlState.OUT_OF_MEMORY,
              "out of memory: the frames of " + call.function().name() + " do not fit in memory")
          .hint("Use smaller frames, or raise memory_limit.")
          .at(call.position().offset());
    }
  }

  @Override
  public void close() {
    collecting.close();
    lease.close();
  }

  private void add(Frames frames, int frame) {
    int start = frames.starts()[0][frame];
    int end = frames.ends()[frames.pieceCount() - 1][frame];
    if (start < end) {
      hold(rows.pageOf(start), rows.pageOf(end - 1) + 1);
    }
    Chunk all = held.view();
    long[] positions = ((LongVector) all.column(call.arguments().size())).values();
    IntUnaryOperator heldBefore =
        position -> Rows.firstWhere(all.rowCount(), row -> positions[row] >= position);
    int mark = task.scratch().mark();
    int[] members = task.scratch().ints(heldBefore.applyAsInt(end) - heldBefore.applyAsInt(start));
    int count = 0;
    for (int piece = 0; piece < frames.pieceCount(); piece++) {
      int to = heldBefore.applyAsInt(frames.ends()[piece][frame]);
      for (int row = heldBefore.applyAsInt(frames.starts()[piece][frame]); row < to; row++) {
        members[count++] = row;
      }
    }
    collecting.add(
        new Chunk(Arrays.copyOf(all.columns(), call.arguments().size()), all.rowCount()),
        members,
        0,
        count);
    task.scratch().release(mark);
  }

  /// Keeps what it has, unless more than half of that is no longer needed.
  private void hold(int from, int to) {
    if (from < firstPage || from - firstPage > endPage - from) {
      held.clear();
      firstPage = from;
      endPage = from;
    }
    Scratch scratch = task.scratch();
    int mark = scratch.mark();
    for (; endPage < to; endPage++) {
      task.checkpoint();
      PagedArguments.Page page =
          arguments.read(endPage, Aggregates.method(call.function()), scratch);
      int count = page.arguments().rowCount();
      long[] positions = scratch.longs(count);
      Sequences.fill(rows.firstRow(endPage), 1, count, positions);
      Chunk numbered = page.arguments().with(new LongVector(positions, null));
      int[] kept = scratch.ints(count);
      boolean[] skipped = page.skipped();
      held.append(
          skipped == null
              ? numbered
              : numbered.gather(kept, Rows.select(skipped, false, 0, count, kept), scratch));
      scratch.release(mark);
    }
  }
}
