package io.sluice.plan;

/// The nodes on which a part of a plan runs. Without streams, all of it runs on the coordinator.
public enum Site {
  COORDINATOR,
  /// The first data node alone.
  ONE_NODE,
  ALL_NODES
}
