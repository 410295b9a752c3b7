package io.sluice.exec.join;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spi.TestRecord;
import io.sluice.exec.spill.SpilledPartitions;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Probes a spilled build where the left rows need not keep their order. Rows whose partners are in
/// memory, or that can have none, are joined at once. The others wait in a backlog, which the
/// stages work off together before they finish.
///
/// Batches pass through as they come. The late rows join each stage's last batch, so that one stays
/// open until then.
final class SpillingProbe {
  private final SpilledBuild build;
  private final Backlog backlog;

  /// Null if the order of batches is of no concern further on.
  private final @Nullable HeldBatches batches;

  /// The stages whose buffers have rows, which will all come to work the backlog off.
  private final AtomicInteger writingStages = new AtomicInteger();

  private final IntSupplier laterBranches;

  /// @param laterBranches how many branches will use this probe, and have made no stage yet
  SpillingProbe(SpilledBuild build, boolean mindsBatches, IntSupplier laterBranches) {
    this.build = build;
    this.laterBranches = laterBranches;
    backlog = new Backlog(build);

    batches = mindsBatches ? new HeldBatches() : null;
  }

  Stage newStage(TaskContext task, Stage next) {
    return new ProbeStage(task, next);
  }

  /// Few rows are left to a later branch, since joining them means reading all of the build.
  private boolean isTimeToJoin() {
    return writingStages.get() == 0
        && (laterBranches.getAsInt() == 0 || backlog.sizeBytes() > build.sizeBytes);
  }

  private record Test(int position, RowTest rows, TestRecord record) {}

  private final class ProbeStage implements Stage {
    private final TaskContext task;
    private final Scratch scratch;
    private final Stage next;
    private final Stage resident;
    private final PartJoiner joiner;
    private final KeyDealer dealer = new KeyDealer(build.shape, build.shape.leftKeys());
    private final List<Test> ownTests;
    private final int[] waits =
        IntStream.rangeClosed(0, build.layout.hashedCount())
            .map(part -> build.isResident(part) ? 0 : 1)
            .toArray();
    private SpilledPartitions.@Nullable Writer writer;

    /// Null while no batch has been announced.
    private @Nullable BatchIndex batch;

    private boolean holdsBatch;

    ProbeStage(TaskContext task, Stage next) {
      this.task = task;
      this.next = next;
      scratch = task.scratch();
      Residual residual = build.shape.newResidual(task);
      resident = build.resident.newProbe(residual, task, next);
      joiner = new PartJoiner(build, residual, task, next);
      ownTests =
          build.leftTests.stream()
              .map(test -> new Test(test.ordinal(), test.testFor(task), new TestRecord(true)))
              .toList();
    }

    @Override
    public void push(Chunk chunk) {
      Chunk rows = chunk;
      for (Test test : ownTests) {
        if (rows.rowCount() > 0 && !test.record.rests()) {
          rows = passing(test, rows);
        }
      }
      if (rows.rowCount() > 0) {
        deal(rows);
      }
      if (backlog.hasGrownLong()) {
        backlog.release();
      }
      if (backlog.hasWork()) {
        if (writer != null) {
          writer.flush();
        }
        backlog.drain(joiner);
      }
    }

    @Override
    public void nextBatch(BatchIndex index) {
      if (batches != null && batch != null && index.equals(BatchIndex.END)) {
        batches.hold(batch);
        holdsBatch = true;
      } else {
        batch = index;
        next.nextBatch(index);
      }
    }

    @Override
    public void updateMinBatchIndex(BatchIndex minimum) {
      next.updateMinBatchIndex(batches == null ? minimum : batches.raise(minimum));
    }

    @Override
    public void finish() {
      if (writer != null) {
        writer.flush();
        writingStages.decrementAndGet();
      }
      task.awaitPeers();
      // A task that got no batch has none to put rows into.
      if ((batches == null || !BatchIndex.END.equals(batch)) && isTimeToJoin()) {
        backlog.release();
        backlog.drain(joiner);
      }
      if (batches != null && holdsBatch) {
        next.nextBatch(BatchIndex.END);
        next.updateMinBatchIndex(batches.release(requireNonNull(batch)));
      }
      next.finish();
    }

    /// The rows that fail have no match, and the resident table treats them so.
    private Chunk passing(Test test, Chunk rows) {
      int count = rows.rowCount();
      int[] selected = scratch.ints(count);
      int passed = test.rows.select(rows.column(test.position), count, selected);
      test.record.add(count, passed);
      if (passed == count) {
        return rows;
      }
      if (!build.shape.kind().dropsUnmatchedLeft()) {
        boolean[] passes = Rows.newFlags(count, scratch);
        Matcher.mark(selected, passed, passes);
        int[] failed = scratch.ints(count);
        joinNow(rows, failed, Rows.select(passes, false, 0, count, failed));
      }
      return rows.gather(selected, passed, scratch);
    }

    private void deal(Chunk rows) {
      int count = rows.rowCount();
      int[] parts = dealer.partsOf(rows, 0, build.layout.hashedCount(), scratch);
      int[] now = scratch.ints(count);
      int[] later = scratch.ints(count);
      int laterCount = 0;
      for (int row = 0; row < count; row++) {
        int part = parts[row];
        now[row - laterCount] = row;
        later[laterCount] = row;
        parts[laterCount] = part;
        laterCount += waits[part];
      }
      if (laterCount < count) {
        joinNow(rows, now, count - laterCount);
      }
      if (laterCount > 0) {
        if (writer == null) {
          writer = backlog.newWriter(task);
          writingStages.incrementAndGet();
        }
        writer.addTo(
            parts, laterCount == count ? rows : rows.gather(later, laterCount, scratch), scratch);
      }
    }

    private void joinNow(Chunk rows, int[] picked, int count) {
      int mark = scratch.mark();
      resident.push(rows.gather(picked, count, scratch));
      scratch.release(mark);
    }
  }
}
