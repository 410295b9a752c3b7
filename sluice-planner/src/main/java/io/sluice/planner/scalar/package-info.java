/// Simplifies expressions and draws conclusions from predicates.
///
/// It evaluates constants only through the catalog's functions, and never looks at statistics.
/// Start reading at [Simplifier].
package io.sluice.planner.scalar;
