/// Verifies that a distributed plan gives the answer that one node would.
///
/// It derives what it knows from the plan alone, and must never use `io.sluice.planner.distribute`,
/// so that one mistake cannot be made twice.
///
/// Start reading at [PlacementChecker].
package io.sluice.planner.check;
