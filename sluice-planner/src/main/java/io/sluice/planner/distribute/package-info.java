/// Spreads an optimized plan over the data nodes, by adding the streams that cost least.
///
/// Each operator gets a few [Candidate]s, the cheapest way to compute it at each useful
/// [Placement], and its parent builds on them. `io.sluice.planner.check` verifies the result
/// without this package's help.
///
/// Start reading at [Distributor].
package io.sluice.planner.distribute;
