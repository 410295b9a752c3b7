/// Turns subqueries and lateral joins into ordinary joins.
///
/// A correlated subquery is flattened by lifting its conditions on the outer row into the join.
/// What cannot be lifted is computed for all outer values at once, by [DomainPusher]. Start reading
/// at [Decorrelator].
package io.sluice.planner.subquery;
