/// Computes window functions.
///
/// Rows are collected and put in order once. A *position* is a row's place in that order, with all
/// partitions end to end. Any chunk of positions can then be computed on its own, so the number and
/// size of the partitions do not matter to parallelism.
///
/// Calls read their rows through an `OrderedTable`, and so are the same for rows in memory and on
/// disk.
///
/// A window without a partition may span nodes. Each then holds a range of the order, tells the
/// others a `RangeSummary` of it, and adds theirs to its own results (`Ranges`).
///
/// Start reading at [io.sluice.exec.window.Window].
package io.sluice.exec.window;
