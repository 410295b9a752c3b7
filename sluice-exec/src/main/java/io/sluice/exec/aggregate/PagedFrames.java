package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.PageCache;
import io.sluice.exec.sort.PagedRows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.plan.AggregateCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;

/// Frames of folds over rows on disk, however long they are. A frame is the end of one page, whole
/// pages, and the start of another. The two ends are computed as in memory, and the pages between
/// them come from a binary tree of states.
///
/// The tree lies on disk too. A node is made when a frame first covers it, so short frames make
/// none, and no node overflows on rows that share no frame.
final class PagedFrames {
  /// A frame has up to three pieces, with two ends each.
  private static final int CACHED_PAGES = 6;

  private static final int CACHED_NODES = 32;
  private static final int ABSENT = 0;

  private final AggregateCall call;
  private final StateLayout layout;
  private final PagedArguments arguments;
  private final PagedRows rows;
  private final SpilledRows nodeFile;

  /// One more than each node's index in the file. Node `n` merges `2n` and `2n + 1`, and the second
  /// half stands for the pages.
  private final AtomicIntegerArray nodes;

  PagedFrames(AggregateCall call, PagedArguments arguments, SpilledRows nodeFile) {
    this.call = call;
    this.arguments = arguments;
    this.nodeFile = nodeFile;
    layout = StateLayout.of(call);
    rows = arguments.rows();
    nodes = new AtomicIntegerArray(2 * rows.pageCount());
  }

  /// Its memory lies in the task's leases.
  FrameStates newReader(TaskContext task) {
    return new Reader(task);
  }

  private FrameStates load(int page, TaskContext task) {
    Lease lease = task.query().newLease();
    PagedArguments.Page read = arguments.read(page, Aggregates.method(call.function()), lease);
    return FrameAggregator.inMemory(call, layout, read.arguments(), read.skipped(), lease)
        .apply(task);
  }

  private final class Reader implements FrameStates {
    private final Scratch scratch;
    private final Folding results;
    private final Folding single;
    private final PageCache<FrameStates> pages;
    private final PageCache<Chunk> cachedNodes;

    Reader(TaskContext task) {
      scratch = task.scratch();
      results = new Folding(call, layout, task);
      single = new Folding(call, layout, task);
      pages = new PageCache<>(CACHED_PAGES, task, PagedFrames.this::load);
      cachedNodes =
          new PageCache<>(
              CACHED_NODES,
              task,
              (node, owner) -> nodeFile.read(nodes.get(node) - 1, owner.query().newLease()));
    }

    @Override
    public Chunk compute(Frames frames) {
      results.begin(frames.count());
      for (int piece = 0; piece < frames.pieceCount(); piece++) {
        for (int next = 0; next < frames.count(); ) {
          int mark = scratch.mark();
          next = addAlike(frames.starts()[piece], frames.ends()[piece], next, frames.count());
          scratch.release(mark);
        }
      }
      return results.states();
    }

    /// Adds the ranges from `from` on, as long as they start in one page and end in one page.
    /// Returns the first that is left.
    private int addAlike(int[] starts, int[] ends, int from, int to) {
      if (starts[from] == ends[from]) {
        return from + 1;
      }
      int firstPage = rows.pageOf(starts[from]);
      int lastPage = rows.pageOf(ends[from] - 1);
      int firstBase = rows.firstRow(firstPage);
      int lastBase = rows.firstRow(lastPage);
      int firstLength = rows.rowCount(firstPage);
      int lastLength = rows.rowCount(lastPage);
      int[] members = scratch.ints(to - from);
      int[] ownStarts = scratch.ints(to - from);
      int[] ownEnds = scratch.ints(to - from);
      int count = 0;
      int next = from;
      for (; next < to; next++) {
        int start = starts[next] - firstBase;
        int end = ends[next] - lastBase;
        if (starts[next] == ends[next]) {
          continue;
        }
        if (start < 0 || start >= firstLength || end <= 0 || end > lastLength) {
          break;
        }
        members[count] = next;
        ownStarts[count] = start;
        ownEnds[count++] = end;
      }
      if (firstPage == lastPage) {
        results.addStates(statesIn(firstPage, ownStarts, ownEnds, count), members);
        return next;
      }
      if (Arrays.equals(ownStarts, 0, count - 1, ownStarts, 1, count)) {
        addToAll(between(firstPage, ownStarts[0], lastPage), members, count);
      } else {
        int[] pageEnds = scratch.ints(count);
        Arrays.fill(pageEnds, 0, count, firstLength);
        results.addStates(statesIn(firstPage, ownStarts, pageEnds, count), members);
        if (firstPage + 1 < lastPage) {
          addToAll(between(firstPage, firstLength, lastPage), members, count);
        }
      }
      results.addStates(statesIn(lastPage, Rows.firstRowRepeated(), ownEnds, count), members);
      return next;
    }

    private Chunk statesIn(int page, int[] starts, int[] ends, int count) {
      return pages.get(page).compute(new Frames(new int[][] {starts}, new int[][] {ends}, count));
    }

    private Chunk stateOfRest(int page, int start) {
      return statesIn(page, new int[] {start}, new int[] {rows.rowCount(page)}, 1);
    }

    private void addToAll(Chunk state, int[] members, int count) {
      results.addStates(state.gather(Rows.firstRowRepeated(), count, scratch), members);
    }

    /// The state of the rows from one in the first page up to the last page.
    private Chunk between(int firstPage, int start, int lastPage) {
      List<Integer> covering = new ArrayList<>();
      for (int low = rows.pageCount() + firstPage + 1, high = rows.pageCount() + lastPage;
          low < high;
          low /= 2, high /= 2) {
        if (low % 2 == 1) {
          covering.add(low++);
        }
        if (high % 2 == 1) {
          covering.add(--high);
        }
      }
      covering.forEach(this::make);
      single.begin(1);
      covering.forEach(node -> single.addStates(cachedNodes.get(node)));
      if (start < rows.rowCount(firstPage)) {
        // The rest meets the pages' total in one step either way, so equal frames round alike.
        single.addStates(stateOfRest(firstPage, start));
      }
      return single.states();
    }

    /// Two tasks may make a node at once, and they make the same.
    private void make(int node) {
      if (nodes.get(node) != ABSENT) {
        return;
      }
      int mark = scratch.mark();
      Chunk state;
      if (node >= rows.pageCount()) {
        state = stateOfRest(node - rows.pageCount(), 0);
      } else {
        make(2 * node);
        make(2 * node + 1);
        single.begin(1);
        single.addStates(cachedNodes.get(2 * node));
        single.addStates(cachedNodes.get(2 * node + 1));
        state = single.states();
      }
      nodes.set(node, nodeFile.add(state) + 1);
      scratch.release(mark);
    }
  }
}
