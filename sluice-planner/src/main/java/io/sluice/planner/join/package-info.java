/// Chooses, by estimated cost, the order of joins, their build sides and their keys.
///
/// Start reading at [OrderJoins]; [JoinCosts] is the model of the executor, and [JoinPlaces] that
/// of the cluster.
package io.sluice.planner.join;
