package io.sluice.plan;

/// The nodes on which a part of a plan runs. Without streams, all of it runs on the coordinator.
public enum Site {
  COORDINATOR,
  /// The first of the data nodes that take part.
  ONE_NODE,
  ALL_NODES
}
