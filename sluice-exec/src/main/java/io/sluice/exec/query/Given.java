package io.sluice.exec.query;

import io.sluice.exec.join.HashJoin;
import io.sluice.plan.Plan;
import java.util.IdentityHashMap;

/// What a round of a recursion finds ready, by the node that would compute it.
///
/// @param rows with the node's needed columns, or for a work table with all
/// @param joins whose build has finished
record Given(IdentityHashMap<Plan, StoredRows> rows, IdentityHashMap<Plan, HashJoin> joins) {
  static Given nothing() {
    return new Given(new IdentityHashMap<>(), new IdentityHashMap<>());
  }

  Given copy() {
    return new Given(new IdentityHashMap<>(rows), new IdentityHashMap<>(joins));
  }
}
