package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/// Holds the first rows of a join's input, until they end or pass a cap, and tells every node how
/// many bytes they have on all.
final class SizeSurvey {
  private final SetAside held;
  private final Agreement agreement;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicBoolean hasReported = new AtomicBoolean();
  private final Gate inputEnded = Gate.ofOtherNodes();
  private volatile boolean isHolding;
  private volatile double capBytes;

  /// @param isComplete whether no node has more
  record Finding(double bytes, boolean isComplete) {}

  SizeSurvey(QueryGraph graph, Plan.Stream stream) {
    held = new SetAside(graph, stream);
    agreement = new Agreement(graph, stream, "size");
  }

  /// All nodes call this, or none. No row may be offered before.
  ///
  /// @param capBytes for this node
  void start(double capBytes, Consumer<Finding> whenAgreed) {
    this.capBytes = capBytes;
    isHolding = true;
    agreement.reached().whenOpen(() -> whenAgreed.accept(total()));
    inputEnded.whenOpen(() -> report(true));
  }

  /// A stage that holds the rows while the survey lasts, and gives later ones to `next`.
  Stage newStage(TaskContext task, int[] measured, Stage next) {
    Stage holder = held.newStage(task);
    return new ForwardingStage(next) {
      @Override
      public void push(Chunk chunk) {
        if (!isHolding) {
          next.push(chunk);
          return;
        }
        holder.push(chunk);
        if ((double) bytes.addAndGet(bytesOf(chunk.select(measured))) > capBytes) {
          report(false);
        }
      }
    };
  }

  void endInput() {
    held.finish();
    inputEnded.open();
  }

  Route newReader() {
    return held.newReader();
  }

  private void report(boolean isComplete) {
    isHolding = false;
    if (!hasReported.getAndSet(true)) {
      ByteBuffer finding = ByteBuffer.allocate(Long.BYTES + 1);
      agreement.contribute(finding.putLong(bytes.get()).put((byte) (isComplete ? 1 : 0)).array());
    }
  }

  private Finding total() {
    double total = 0;
    boolean isComplete = true;
    for (byte[] each : agreement.findings()) {
      ByteBuffer finding = ByteBuffer.wrap(each);
      total += (double) finding.getLong();
      isComplete &= finding.get() != 0;
    }
    return new Finding(total, isComplete);
  }

  /// As the planner counts them.
  private static long bytesOf(Chunk chunk) {
    int rows = chunk.rowCount();
    long total = 0;
    for (Vector column : chunk.columns()) {
      total +=
          switch (column) {
            case LongVector _ -> (long) Long.BYTES * rows;
            case WideVector wide -> (long) Long.BYTES * rows * wide.lanes().length;
            case TextVector text -> (long) Integer.BYTES * rows + text.byteCount(0, rows);
            case CompressedTextVector text ->
                (long) Integer.BYTES * rows + Arrays.stream(text.lengths(), 0, rows).sum();
          };
    }
    return Math.max(total, rows);
  }
}
