/// The values that the stages of a statement hand each other: the catalog model, expressions, plans
/// and bound statements. All are immutable records that can cross between nodes.
///
/// It may use `io.sluice.data`. Start reading at [Plan].
package io.sluice.plan;
