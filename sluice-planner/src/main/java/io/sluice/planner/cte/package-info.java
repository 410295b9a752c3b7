/// Decides what is computed once for several readers: it inlines CTEs, gathers the rest at the top
/// of the plan, and makes new ones of repeated subplans.
package io.sluice.planner.cte;
