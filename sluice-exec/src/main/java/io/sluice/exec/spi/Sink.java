package io.sluice.exec.spi;

/// The end of one or more pipelines. Any number of stages may be made, from any thread.
public interface Sink {
  Stage newStage(TaskContext task);

  /// Called once, after every stage has finished; there may have been none. Not called after a
  /// failure, or when nothing needs the result any more.
  default void finish(TaskContext task) {}
}
