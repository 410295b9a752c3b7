package io.sluice.plan.catalog;

import org.jspecify.annotations.Nullable;

/// A coordinator or a data node, as the active coordinator sees it.
///
/// @param isUp for a data node, whether statements can use it
/// @param address as `host:port`; null inside the coordinator's process
/// @param shards how many it serves now
/// @param note such as "standby" or "draining"
public record NodeStatus(
    String name,
    boolean isCoordinator,
    boolean isUp,
    @Nullable String address,
    long pid,
    int shards,
    @Nullable String note) {
  public String role() {
    return isCoordinator ? "coordinator" : "data";
  }

  public String state() {
    return isUp ? "up" : "down";
  }
}
