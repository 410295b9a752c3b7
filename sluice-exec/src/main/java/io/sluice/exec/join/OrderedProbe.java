package io.sluice.exec.join;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledPartitions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One branch's probe of a spilled build, for a join that puts out one row for each left row and
/// must keep their order.
///
/// The stages tag every row with where it came, and pass nothing on. The last to finish has the
/// rows joined, puts them back in order, and pushes them in their old batches.
final class OrderedProbe {
  private static final int ROW_BITS = Integer.numberOfTrailingZeros(Chunk.MAX_ROWS);

  /// A chunk as it came. Its number is in the tags of its rows.
  private record Arrival(int number, BatchIndex batch, int rowCount) {}

  /// Rows that are joined together.
  private record Round(Backlog backlog, List<Arrival> arrivals) {}

  private final SpilledBuild build;
  private final HeldBatches batches = new HeldBatches();
  private @Nullable Round round;
  private int openStages;

  OrderedProbe(SpilledBuild build) {
    this.build = build;
  }

  synchronized Stage newStage(TaskContext task, Stage next) {
    openStages++;
    return new ProbeStage(task, next);
  }

  private synchronized Round round() {
    if (round == null) {
      round = new Round(new Backlog(build), new ArrayList<>());
      batches.hold(BatchIndex.FIRST);
    }
    return round;
  }

  private synchronized int arrive(BatchIndex batch, int rowCount) {
    List<Arrival> arrivals = round().arrivals;
    arrivals.add(new Arrival(arrivals.size(), batch, rowCount));
    return arrivals.size() - 1;
  }

  /// Takes the rows so far, if no other stage can be adding to them.
  private synchronized @Nullable Round take(boolean isFinishing) {
    Round taken = openStages == 1 ? round : null;
    round = taken == null ? round : null;
    openStages -= isFinishing ? 1 : 0;
    return taken;
  }

  /// Joins the rows with all threads, and turns each tag into the row's place in the order.
  private Resequencer join(Round rows, TaskContext task) {
    rows.arrivals.sort(Comparator.comparing(Arrival::batch));
    long[] starts = new long[rows.arrivals.size()];
    long total = 0;
    for (Arrival arrival : rows.arrivals) {
      starts[arrival.number] = total;
      total += arrival.rowCount;
    }
    Resequencer results = new Resequencer(build, 0, total);
    rows.backlog.release();
    task.parallel(
        task.query().threads(),
        (_, worker) -> {
          SpilledPartitions.Writer writer = results.newWriter(worker);
          Stage placing =
              chunk ->
                  results.add(placed(chunk, starts, worker.scratch()), writer, worker.scratch());
          rows.backlog.drain(
              new PartJoiner(build, build.shape.newResidual(worker), worker, placing));
          writer.flush();
        });
    return results;
  }

  private static Chunk placed(Chunk chunk, long[] starts, Scratch scratch) {
    Vector[] columns = chunk.columns().clone();
    long[] tags = ((LongVector) columns[columns.length - 1]).values();
    long[] places = scratch.longs(chunk.rowCount());
    for (int row = 0; row < chunk.rowCount(); row++) {
      places[row] = starts[(int) (tags[row] >>> ROW_BITS)] + (tags[row] & (Chunk.MAX_ROWS - 1));
    }
    columns[columns.length - 1] = new LongVector(places, null);
    return new Chunk(columns, chunk.rowCount());
  }

  private final class ProbeStage implements Stage {
    private final TaskContext task;
    private final Stage next;
    private final KeyDealer dealer = new KeyDealer(build.shape, build.shape.leftKeys());
    private SpilledPartitions.@Nullable Writer writer;
    private BatchIndex batch = BatchIndex.FIRST;
    private boolean isNumbered;

    ProbeStage(TaskContext task, Stage next) {
      this.task = task;
      this.next = next;
    }

    @Override
    public void push(Chunk chunk) {
      Scratch scratch = task.scratch();
      int count = chunk.rowCount();
      long first = (long) arrive(batch, count) << ROW_BITS;
      long[] tags = scratch.longs(count);
      for (int row = 0; row < count; row++) {
        tags[row] = first + row;
      }
      Vector[] columns = Arrays.copyOf(chunk.columns(), chunk.columns().length + 1);
      columns[columns.length - 1] = new LongVector(tags, null);
      Backlog backlog = round().backlog;
      if (writer == null) {
        writer = backlog.newWriter(task);
      }
      writer.addTo(
          dealer.partsOf(chunk, 0, build.layout.hashedCount(), scratch),
          new Chunk(columns, count),
          scratch);
      // Without batches there is one task, and so the rows so far are the first.
      if (!isNumbered && backlog.hasGrownLong()) {
        pushTaken(false);
      }
    }

    @Override
    public void nextBatch(BatchIndex index) {
      batch = index;
      isNumbered = true;
    }

    @Override
    public void updateMinBatchIndex(BatchIndex minimum) {
      var _ = batches.raise(minimum);
    }

    @Override
    public void finish() {
      boolean pushed = pushTaken(true);
      if (isNumbered) {
        next.nextBatch(BatchIndex.END);
        next.updateMinBatchIndex(
            pushed ? batches.release(BatchIndex.FIRST) : batches.raise(BatchIndex.FIRST));
      }
      next.finish();
    }

    private boolean pushTaken(boolean isFinishing) {
      if (writer != null) {
        writer.flush();
        writer = null;
      }
      Round taken = take(isFinishing);
      if (taken == null) {
        return false;
      }
      Resequencer.Reader rows = join(taken, task).newReader(task);
      List<Arrival> arrivals = taken.arrivals;
      for (int from = 0; from < arrivals.size(); ) {
        BatchIndex index = arrivals.get(from).batch;
        long count = 0;
        for (; from < arrivals.size() && arrivals.get(from).batch.equals(index); from++) {
          count += arrivals.get(from).rowCount;
        }
        if (isNumbered) {
          next.nextBatch(index);
          next.updateMinBatchIndex(index);
        }
        rows.push(count, next);
      }
      rows.close();
      return true;
    }
  }
}
