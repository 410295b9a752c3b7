/// Chooses, by estimated cost, the order of joins, their build sides and their keys.
///
/// Start reading at [OrderJoins]; [JoinCosts] is the model of the executor.
package io.sluice.planner.join;
