/// Turns SQL text into a bound statement: PostgreSQL's syntax, names and types, as a logical plan.
///
/// It may use `io.sluice.plan` and `io.sluice.data`. Start reading at [Sql].
package io.sluice.sql;
