package io.sluice.plan.explain;

/// What the planner expects of one operator, over all nodes.
///
/// @param rowBytes the width of the columns that are read above it
public record Estimate(double rows, double rowBytes) {}
