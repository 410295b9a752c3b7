package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.LaterSource;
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
  private final WorkArea area;

  private final SpilledGroups spilled;
  private final SortedGroups.Footprint footprint;
  private final List<Intake> intakes = new CopyOnWriteArrayList<>();
  private volatile boolean hasSpilled;
  private volatile @Nullable MorselSource groups;

  SortedAggregate(Plan.Aggregate node, List<Column> input, QueryContext query, WorkArea area) {
    if (node.phase() != Plan.Phase.SINGLE) {
      throw new IllegalArgumentException("the planner split an ordered aggregate: " + node.calls());
    }
    this.node = node;
    this.input = input;
    this.area = area;

    footprint = SortedGroups.Footprint.of(node, input);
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
          groups = spilled.results();
        } else {
          CollectedRows collected = new CollectedRows(Column.types(input), task.query());
          intakes.forEach(intake -> collected.adopt(intake.pages, intake.lease));
          groups =
              new SortedGroups(node, input, collected, task)
                  .source(() -> intakes.forEach(intake -> intake.claim.close()));
        }
      }
    };
  }

  @Override
  public MorselSource results() {
    return new LaterSource(() -> groups);
  }

  /// One task's way in.
  private final class Intake implements Stage {
    private final TaskContext task;
    private final Claim claim;
    private final Lease lease;
    private final List<Chunk> pages = new ArrayList<>();
    private SpilledGroups.@Nullable Writer writer;

    Intake(TaskContext task) {
      this.task = task;
      claim = new Claim(area, task.query());
      lease = task.query().newLease();
    }

    @Override
    public void push(Chunk chunk) {
      if (!hasSpilled
          && claim.tryHold(
              claim.heldBytes() + footprint.bytes(chunk.rowCount(), Pieces.textBytes(chunk)))) {
        pages.add(chunk.copy(0, chunk.rowCount(), lease));
      } else {
        hasSpilled = true;
        writer(task).add(chunk, task);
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
        lease.close();
        claim.close();
        writer = created;
      }
      return writer;
    }
  }
}
