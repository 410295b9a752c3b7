package io.sluice.exec.pipeline;

import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;

/// A sink that also says how much its rows are wanted. Demand is read without locks.
public interface Outlet extends Sink {
  /// Whether someone is waiting for what would be written next.
  boolean isStarved();

  /// Whether anyone will ever read more.
  boolean isWanted();

  /// The listener runs whenever the outlet may have become starved or unwanted.
  void onDemandChange(Runnable listener);

  /// A sink that is no exchange takes all that it can get.
  static Outlet of(Sink sink) {
    return new Outlet() {
      @Override
      public Stage newStage(TaskContext task) {
        return sink.newStage(task);
      }

      @Override
      public void finish(TaskContext task) {
        sink.finish(task);
      }

      @Override
      public boolean isStarved() {
        return true;
      }

      @Override
      public boolean isWanted() {
        return true;
      }

      @Override
      public void onDemandChange(Runnable listener) {}
    };
  }
}
