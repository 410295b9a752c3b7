package io.sluice.cluster.coordination;

/// A coordinator that has a session.
///
/// @param epoch under which it is active, or 0 for a standby
public record Candidate(Address address, long epoch) {
  public boolean isActive() {
    return epoch > 0;
  }
}
