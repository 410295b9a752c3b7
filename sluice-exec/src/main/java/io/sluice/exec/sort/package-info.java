/// Sorts rows, keeps the first few, and merges sorted streams.
///
/// Rows that outgrow the grant become sorted runs on disk (`SortInput`). Their order is then cut
/// into ranges (`MergePlan`), and each task reads and sorts a range at a time (`RunMerge`).
///
/// Start reading at [io.sluice.exec.sort.Sorter].
package io.sluice.exec.sort;
