package io.sluice.exec.pipeline;

import static java.util.Objects.requireNonNull;

import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A chain of operators that ends at a [Junction]. A [Pipeline] feeds it from a source; as a DIRECT
/// consumer, it is fed by the tasks of a CTE's producer instead.
public final class Branch implements Outlet {
  private final int laneCount;
  private final List<Operator> operators = new ArrayList<>();
  private final Gate handedOut = new Gate(List.of(this));
  private final Gate ended = new Gate(List.of(this));
  private @Nullable Junction junction;
  private int position;

  public Branch(int laneCount) {
    this.laneCount = laneCount;
  }

  public void append(Operator operator) {
    operators.add(operator);
  }

  /// Opens once its source has given every batch to some task.
  public Gate handedOut() {
    return handedOut;
  }

  /// Opens once every task has finished with it.
  public Gate ended() {
    return ended;
  }

  @Override
  public Stage newStage(TaskContext task) {
    Stage stage = junction().newStage(position, task);
    for (Operator operator : operators.reversed()) {
      stage = operator.newStage(task, stage);
    }
    return stage;
  }

  @Override
  public void finish(TaskContext task) {
    handedOut.open();
    ended.open();
    junction().branchFinished(position, task);
  }

  @Override
  public boolean isStarved() {
    return junction().isStarved(position);
  }

  @Override
  public boolean isWanted() {
    return junction().isWanted();
  }

  @Override
  public void onDemandChange(Runnable listener) {
    junction().onDemandChange(position, listener);
  }

  boolean isNumbered() {
    return junction().isNumbered();
  }

  public int laneCount() {
    return laneCount;
  }

  void attach(Junction junction, int position) {
    this.junction = junction;
    this.position = position;
  }

  private Junction junction() {
    return requireNonNull(junction);
  }
}
