/// Rewrites a bound plan into a cheaper one, with the same result, that the executor can run.
///
/// It may use `io.sluice.plan`, `io.sluice.data` and the catalog's statistics. It never touches the
/// syntax tree, storage or execution. Start reading at [Planner], which lists the passes in order.
package io.sluice.planner;
