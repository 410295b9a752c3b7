package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Minimums;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/// Where one or more branches meet at an outlet. When it keeps order, each branch gets the lanes
/// after those of the branch before it, and the outlet's minimum is the least of theirs.
public final class Junction {
  private final Outlet outlet;
  private final boolean isNumbered;
  private final int[] firstLanes;
  private final Minimums minimums;
  private final AtomicInteger unfinished;
  private final Gate finished;
  private final Map<Integer, Queue<Runnable>> listeners = new ConcurrentHashMap<>();
  private final AtomicBoolean isListening = new AtomicBoolean();

  /// @param isNumbered whether the outlet gets batch indexes
  public Junction(List<Branch> branches, Outlet outlet, boolean isNumbered) {
    this.outlet = outlet;
    this.isNumbered = isNumbered;
    firstLanes = new int[branches.size()];
    for (int i = 1; i < firstLanes.length; i++) {
      firstLanes[i] = Math.addExact(firstLanes[i - 1], branches.get(i - 1).laneCount());
    }
    minimums =
        new Minimums(Arrays.stream(firstLanes).mapToObj(lane -> new BatchIndex(lane, 0)).toList());
    unfinished = new AtomicInteger(branches.size());
    finished = new Gate(List.copyOf(branches));
    for (int i = 0; i < firstLanes.length; i++) {
      branches.get(i).attach(this, i);
    }
  }

  /// Opens once the outlet has finished.
  public Gate finished() {
    return finished;
  }

  boolean isNumbered() {
    return isNumbered;
  }

  boolean isStarved(int branch) {
    return outlet.isStarved() && (!isNumbered || minimums.owesFrontier(branch));
  }

  boolean isWanted() {
    return outlet.isWanted();
  }

  void onDemandChange(int branch, Runnable listener) {
    listeners.computeIfAbsent(branch, _ -> new ConcurrentLinkedQueue<>()).add(listener);
    if (!isListening.getAndSet(true)) {
      outlet.onDemandChange(this::demandChanged);
    }
  }

  Stage newStage(int branch, TaskContext task) {
    Stage next = outlet.newStage(task);
    return new Stage() {
      @Override
      public void push(Chunk chunk) {
        next.push(chunk);
      }

      @Override
      public void nextBatch(BatchIndex batch) {
        if (isNumbered) {
          next.nextBatch(inLanesOf(branch, batch));
        }
      }

      @Override
      public void updateMinBatchIndex(BatchIndex minimum) {
        if (isNumbered) {
          next.updateMinBatchIndex(minimums.raise(branch, inLanesOf(branch, minimum)));
          if (minimum.equals(BatchIndex.END)) {
            // The next branch owes the frontier now.
            demandChanged();
          }
        }
      }

      @Override
      public void finish() {
        next.finish();
      }
    };
  }

  void branchFinished(int branch, TaskContext task) {
    listeners.remove(branch);
    if (unfinished.decrementAndGet() == 0) {
      outlet.finish(task);
      finished.open();
    }
  }

  /// Among branches in order, demand concerns only the one that owes the frontier.
  private void demandChanged() {
    if (!isNumbered || !outlet.isWanted()) {
      listeners.values().forEach(ofBranch -> ofBranch.forEach(Runnable::run));
      return;
    }
    Queue<Runnable> owing = listeners.get(minimums.firstOwing());
    if (owing != null) {
      owing.forEach(Runnable::run);
    }
  }

  private BatchIndex inLanesOf(int branch, BatchIndex batch) {
    if (batch.equals(BatchIndex.END)) {
      return batch;
    }
    int lane = firstLanes[branch] + batch.lane();
    assert branch + 1 == firstLanes.length || lane < firstLanes[branch + 1]
        : "a branch has more lanes than it declared";
    return new BatchIndex(lane, batch.sequence());
  }
}
