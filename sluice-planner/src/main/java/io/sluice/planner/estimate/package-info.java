/// Guesses how many rows, and how many different values, each part of a plan puts out.
///
/// It may use `io.sluice.plan` and the catalog's statistics, and asks only for those of the columns
/// that a guess depends on. Start reading at [Estimator].
package io.sluice.planner.estimate;
