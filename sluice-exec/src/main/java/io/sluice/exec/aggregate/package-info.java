/// Groups rows and computes aggregates.
///
/// Every input row is first seen as the state of a group of one, which copies nothing. From there
/// on, every phase only merges states.
///
/// Start reading at [io.sluice.exec.aggregate.Aggregates], then
/// [io.sluice.exec.aggregate.HashAggregate].
package io.sluice.exec.aggregate;
