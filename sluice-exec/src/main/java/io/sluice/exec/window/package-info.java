/// Computes window functions.
///
/// Rows are collected and put in order once. A *position* is a row's place in that order, with all
/// partitions end to end. Any chunk of positions can then be computed on its own, so the number and
/// size of the partitions do not matter to parallelism.
///
/// Start reading at [io.sluice.exec.window.Window].
package io.sluice.exec.window;
