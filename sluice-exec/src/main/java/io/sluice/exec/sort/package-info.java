/// Sorts rows, keeps the first few, and merges sorted streams.
///
/// Start reading at [io.sluice.exec.sort.Sorter].
package io.sluice.exec.sort;
