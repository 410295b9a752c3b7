/// Computes aggregates, over groups of rows and over window frames.
///
/// Most are made of folds. Every input row is first seen as the state of a group of one, which
/// copies nothing. From there on, every phase and every frame only merges states. The others
/// collect a group's rows in order, after a sort.
///
/// What does not fit in memory goes to disk in parts that share no key: states through
/// [io.sluice.exec.aggregate.Grouping], and rows through [io.sluice.exec.aggregate.SpilledGroups].
///
/// Start reading at [io.sluice.exec.aggregate.Aggregates], then
/// [io.sluice.exec.aggregate.Aggregation] and [io.sluice.exec.aggregate.FrameAggregator].
package io.sluice.exec.aggregate;
