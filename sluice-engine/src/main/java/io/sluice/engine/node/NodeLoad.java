package io.sluice.engine.node;

/// How a data node's own process stands.
///
/// @param isReady whether the active coordinator has taken it in
/// @param peerCount the other data nodes that it is connected to
public record NodeLoad(
    boolean isReady, int peerCount, long usedBytes, long limitBytes, long freeDiskBytes) {}
