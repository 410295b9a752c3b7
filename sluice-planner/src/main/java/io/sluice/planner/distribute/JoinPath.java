package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import java.util.List;

/// One legal way to bring the rows of a join together.
///
/// @param keys those that both sides are hashed on, in order; empty unless the rows meet by key
/// @param isHinted whether a hint chose it, so that it must not change while the query runs
public record JoinPath(
    Kind kind, List<Plan.JoinKey> keys, Side left, Side right, boolean isHinted) {
  public enum Kind {
    /// Both sides are split by key. Either, both or neither may have to move for that.
    BY_KEY,
    /// Every node has all left rows, and its own part of the right ones.
    COPY_LEFT,
    COPY_RIGHT,
    /// A node that runs the join has all rows of both sides.
    WHOLE
  }

  /// An input where it is made, and where it is joined.
  record Side(Candidate before, Candidate after) {
    /// Whether a stream lies between the two.
    boolean moves() {
      return after.plan() != before.plan() && after.plan() instanceof Plan.Stream;
    }
  }
}
