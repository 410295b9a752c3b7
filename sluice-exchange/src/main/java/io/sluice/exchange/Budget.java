package io.sluice.exchange;

/// The bytes that one exchange may hold.
///
/// @param publishedBytes writers wait while this much is published and not yet retired
/// @param stagedBytes writers ahead of the frontier wait while this much is staged
/// @param residentBytes when demand overrides those waits, chunks beyond this much are spooled
public record Budget(long publishedBytes, long stagedBytes, long residentBytes) {
  /// Spools whatever exceeds its two budgets.
  public static Budget of(long bytesEach) {
    return new Budget(bytesEach, bytesEach, 2 * bytesEach);
  }

  /// The share of one of several exchanges.
  public Budget dividedBy(int parts) {
    return new Budget(
        Math.ceilDiv(publishedBytes, parts),
        Math.ceilDiv(stagedBytes, parts),
        Math.ceilDiv(residentBytes, parts));
  }

  /// Makes writers wait sooner, and spools no sooner.
  public Budget waitingAt(long bytes) {
    return new Budget(Math.min(publishedBytes, bytes), Math.min(stagedBytes, bytes), residentBytes);
  }
}
