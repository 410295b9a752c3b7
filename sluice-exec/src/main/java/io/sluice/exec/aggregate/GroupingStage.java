package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.Claim;
import io.sluice.exec.spill.SpilledRows;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One task's share of a [Grouping], which takes chunks of states.
///
/// It merges them in a table while that fits the cache and its claim. A full table moves to pages;
/// and if it reduced little more than merging neighbours would have, rows bypass it for a while.
/// Pages that the claim does not cover go to disk, or are passed on.
final class GroupingStage implements Stage {
  private static final int GROUPS_TO_JUDGE_BY = 1 << 15;
  private static final long BYPASS_ROWS = 1 << 22;
  private static final long MIN_ROWS_TO_COMPACT = 1 << 22;

  private final Grouping grouping;
  private final StateLayout layout;
  private final Claim claim;
  private final @Nullable Consumer<Chunk> passOn;
  private final TaskContext task;
  private final GroupTable table;
  private final Lease workLease;
  private @Nullable RunCollapser collapser;
  private PageWriter pages;

  /// Where states go that leave or bypass the table.
  private Consumer<Chunk> overflow = this::addToPages;

  private long rowsInTable;
  private long rowsToBypass;
  private long rowsToCompactAt = MIN_ROWS_TO_COMPACT;

  GroupingStage(
      Grouping grouping, Claim claim, @Nullable Consumer<Chunk> passOn, TaskContext task) {
    this.grouping = grouping;
    this.claim = claim;
    this.passOn = passOn;
    this.task = task;
    layout = grouping.layout();
    table = new GroupTable(layout, claim.fairBytes(), task.query());
    workLease = task.query().newLease();
    pages = new PageWriter(grouping, claim, task.query());
  }

  GroupTable table() {
    return table;
  }

  boolean hasPages() {
    return pages.rowCount() > 0;
  }

  @Override
  public void push(Chunk states) {
    Pieces.forEach(states, task.scratch(), this::add);
  }

  @Override
  public void finish() {
    workLease.close();
  }

  /// Moves the table to the pages too, and returns them.
  List<StatePage> seal(TaskContext worker) {
    table.drain(worker, pages::add);
    table.close();
    List<StatePage> sealed = pages.pages();
    stopGrowing();
    return sealed;
  }

  /// Gives back what was claimed for growth.
  void stopGrowing() {
    claim.hold(table.heldBytes() + pages.heldBytes());
  }

  void freeBefore(int partition) {
    pages.freeBefore(partition);
    stopGrowing();
  }

  void spillAll(TaskContext worker) {
    table.drain(worker, pages::add);
    spillPages(worker);
    close();
  }

  void close() {
    table.close();
    pages.close();
    claim.close();
  }

  private void add(Chunk states) {
    Scratch scratch = task.scratch();
    if (rowsToBypass > 0) {
      rowsToBypass -= states.rowCount();
      overflow.accept(collapser().collapse(states, scratch));
    } else {
      boolean wasSmall = table.groupCount() < GROUPS_TO_JUDGE_BY;
      table.add(states, scratch);
      rowsInTable += states.rowCount();
      if (table.isFull() || wasSmall && table.groupCount() >= GROUPS_TO_JUDGE_BY) {
        review(states, table.isFull());
      }
    }
    if (!claim.tryHold(peakBytes()) && grouping.canSpill()) {
      makeRoom(states);
    } else if (table.groupCount() == 0 && pages.rowCount() >= rowsToCompactAt) {
      compact();
    }
  }

  /// The next chunk may double a table's arrays, and a drain copies them.
  private long peakBytes() {
    return 2 * table.heldBytes() + pages.heldBytes();
  }

  /// Gives up a full table, or one whose rows prove to be clustered by their key.
  private void review(Chunk lastStates, boolean isFull) {
    double rowsPerGroup = (double) rowsInTable / table.groupCount();
    double rowsPerRun =
        (double) lastStates.rowCount() / collapser().countRuns(lastStates, task.scratch());
    boolean runsSuffice = rowsPerGroup < 2 * rowsPerRun;
    if (isFull || runsSuffice && rowsPerRun >= 2) {
      rowsToBypass = runsSuffice ? BYPASS_ROWS : 0;
      rowsInTable = 0;
      table.drain(task, overflow);
    }
  }

  private void makeRoom(Chunk lastStates) {
    if (!table.isSmall()) {
      review(lastStates, true);
    }
    if (table.groupCount() == 0) {
      table.shrink();
    }
    if (hasPages() && (passOn != null || pages.heldBytes() > claim.heldBytes() / 2)) {
      evictPages();
    }
    claim.hold(peakBytes());
  }

  private void evictPages() {
    if (passOn == null) {
      spillPages(task);
    } else {
      Partitions.inCache(layout, pages.pages()).drain(task, (_, states) -> passOn.accept(states));
      pages.close();
      overflow = passOn;
    }
    rowsToCompactAt = MIN_ROWS_TO_COMPACT;
  }

  private void spillPages(TaskContext worker) {
    List<SpilledRows> parts = grouping.parts(claim.fairBytes());
    Partitions.evenly(layout, pages.pages(), parts.size())
        .drain(worker, (part, states) -> parts.get(part).add(states));
    pages.close();
  }

  private void addToPages(Chunk states) {
    pages.add(states);
  }

  private RunCollapser collapser() {
    if (collapser == null) {
      collapser = new RunCollapser(layout, workLease);
    }
    return collapser;
  }

  /// Keeps memory in proportion to the groups rather than the rows.
  private void compact() {
    Partitions partitions = Partitions.inCache(layout, pages.pages());
    if (claim.tryHold(peakBytes() + pages.heldBytes() / 2) && partitions.isWorthMerging(task)) {
      PageWriter merged = new PageWriter(grouping, claim, task.query());
      partitions.drain(task, (_, states) -> merged.add(states));
      pages.close();
      pages = merged;
    }
    rowsToCompactAt = Math.max(MIN_ROWS_TO_COMPACT, 3 * pages.rowCount());
  }
}
