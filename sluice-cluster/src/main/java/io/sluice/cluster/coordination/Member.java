package io.sluice.cluster.coordination;

/// A data node, as it last joined.
///
/// @param id counts from 0, stays across restarts, and is never given out again
/// @param incarnation of its latest start. No other start of any member has had one as high before.
/// @param isLive whether that start has a session
/// @param isDraining whether its shards are to go to others
public record Member(
    int id, long incarnation, Address address, boolean isLive, boolean isDraining) {}
