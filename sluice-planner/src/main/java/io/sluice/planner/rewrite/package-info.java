/// The passes that need no statistics, one to a file. Each says what it rewrites and when it must
/// not.
///
/// All but [LowerGroupingSets] expect a plan without subqueries. Start reading at [PushPredicates].
package io.sluice.planner.rewrite;
