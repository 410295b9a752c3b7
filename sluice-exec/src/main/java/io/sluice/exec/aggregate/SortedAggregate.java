package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.LaterSource;
import io.sluice.exec.sort.Footprint;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.Claim;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/// An aggregate with calls that must see all of a group's rows, in order.
///
/// It keeps its input for [SortedGroups]. Once a task is refused memory, all rows go to disk
/// instead, and become [SpilledGroups].
final class SortedAggregate implements Aggregation {
  private final Plan.Aggregate node;
  private final List<Column> input;
  private final Claim claim;

  private final SpilledGroups spilled;
  private final Footprint footprint;
  private final List<Intake> intakes = new CopyOnWriteArrayList<>();
  private volatile boolean hasSpilled;
  private volatile @Nullable MorselSource groups;
  private long rowCount;
  private long textBytes;
  private long pageBytes;

  SortedAggregate(Plan.Aggregate node, List<Column> input, QueryContext query, WorkArea area) {
    if (node.phase() != Plan.Phase.SINGLE) {
      throw new IllegalArgumentException("the planner split an ordered aggregate: " + node.calls());
    }
    this.node = node;
    this.input = input;
    claim = new Claim(area, query);

    footprint = SortedGroups.footprint(node, input);
    spilled = new SpilledGroups(node, input, area, query);
  }

  @Override
  public Sink sink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        Intake intake = new Intake(task);
        intakes.add(intake);
        return intake;
      }

      @Override
      public void finish(TaskContext task) {
        if (hasSpilled) {
          Jobs.run(
              task, intakes.size(), true, (index, worker) -> intakes.get(index).spillRest(worker));
          claim.close();
          groups = spilled.results();
        } else {
          CollectedRows collected = new CollectedRows(Column.types(input), task.query());
          intakes.forEach(intake -> collected.adopt(intake.pages, intake.lease));
          groups = new SortedGroups(node, input, collected, task).source(claim::close);
        }
      }
    };
  }

  @Override
  public MorselSource results() {
    return new LaterSource(() -> groups);
  }

  /// Claims what all rows so far will take at their peak. Once refused, it claims just the pages.
  private synchronized boolean tryKeep(int moreRows, long moreTextBytes, long morePageBytes) {
    rowCount += moreRows;
    textBytes += moreTextBytes;
    pageBytes += morePageBytes;
    if (hasSpilled
        || !Footprint.fitsArrays(rowCount, textBytes)
        || !claim.tryHold(footprint.peakBytes(rowCount, textBytes, pageBytes))) {
      hasSpilled = true;
      claim.hold(pageBytes);
    }
    return !hasSpilled;
  }

  private synchronized void release(long bytes) {
    pageBytes -= bytes;
    claim.hold(pageBytes);
  }

  /// One task's way in.
  private final class Intake implements Stage {
    private final TaskContext task;
    private final Lease lease;
    private final List<Chunk> pages = new ArrayList<>();
    private SpilledGroups.@Nullable Writer writer;

    Intake(TaskContext task) {
      this.task = task;

      lease = task.query().newLease();
    }

    @Override
    public void push(Chunk chunk) {
      if (hasSpilled) {
        writer(task).add(chunk, task);
        return;
      }
      long heldBefore = lease.heldBytes();
      pages.add(chunk.copy(0, chunk.rowCount(), lease));
      if (!tryKeep(chunk.rowCount(), Pieces.textBytes(chunk), lease.heldBytes() - heldBefore)) {
        writer(task).flush();
      }
    }

    @Override
    public void finish() {
      if (writer != null) {
        writer.flush();
      }
    }

    void spillRest(TaskContext worker) {
      writer(worker).flush();
    }

    /// The rows that were kept go first.
    private SpilledGroups.Writer writer(TaskContext worker) {
      if (writer == null) {
        SpilledGroups.Writer created = spilled.newWriter();
        for (Chunk page : pages) {
          worker.checkpoint();
          created.add(page, worker);
        }
        pages.clear();
        release(lease.heldBytes());
        lease.close();
        writer = created;
      }
      return writer;
    }
  }
}
