/// Turns subqueries into joins.
///
/// A correlated subquery is flattened by lifting its conditions on the outer row into the join. One
/// that this cannot flatten raises 0A000. Start reading at [Decorrelator].
package io.sluice.planner.subquery;
