package io.sluice.cluster.coordination;

/// A data node, as it last joined.
///
/// @param id counts from 0, stays across restarts, and is never given out again
/// @param incarnation of its latest start. No other start of any member has had one as high before.
/// @param isLive whether that start has a session
/// @param isDraining whether its shards are to go to others
public record Member(
    int id, long incarnation, Address address, boolean isLive, boolean isDraining) {
  /// Each start has so many bits of segment ids to itself.
  static final int IDS_PER_START_BITS = 28;

  /// The sequence numbers of its segments come after this one, and so after those of earlier starts
  /// and of the database that the cluster began with.
  public long segmentIdFloor() {
    return incarnation << IDS_PER_START_BITS;
  }
}
