package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.Nodes;
import java.util.List;
import java.util.function.Function;

/// One entry of the [JoinTable]: how each input moves.
///
/// @param keys those that both sides are hashed on, in order; empty unless the rows meet by key
/// @param site where the inputs are that end up whole
public record JoinWay(
    JoinPath.Kind kind, List<Plan.JoinKey> keys, Move left, Move right, Placement.Whole site) {
  public Placement leftAfter(Placement before) {
    return after(before, left, kind == JoinPath.Kind.COPY_RIGHT, Plan.JoinKey::left);
  }

  public Placement rightAfter(Placement before) {
    return after(before, right, kind == JoinPath.Kind.COPY_LEFT, Plan.JoinKey::right);
  }

  private Placement after(
      Placement before, Move move, boolean meetsCopy, Function<Plan.JoinKey, Column> column) {
    if (kind != JoinPath.Kind.BY_KEY) {
      return !meetsCopy ? site : move == Move.NONE ? before : Spread.SCATTERED;
    }
    return move == Move.NONE ? before : Spread.hashed(Nodes.map(keys, column));
  }
}
