/// Syntax tree to bound statement: resolves names through scopes, and builds the logical plan.
///
/// The plan says what the statement means and leaves every optimization to the planner. Start
/// reading at [StatementBinder], then [QueryBinder] and [SelectBinder].
package io.sluice.sql.bind;
