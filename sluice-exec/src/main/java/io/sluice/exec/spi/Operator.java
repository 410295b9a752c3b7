package io.sluice.exec.spi;

/// Turns chunks into chunks as they pass, keeping their order. Several pipelines may share one.
@FunctionalInterface
public interface Operator {
  Stage newStage(TaskContext task, Stage next);
}
