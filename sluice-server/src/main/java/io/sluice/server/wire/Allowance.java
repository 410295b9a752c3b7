package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.concurrent.atomic.AtomicLong;

/// One connection's part of the heap that all share for messages, prepared statements and portals.
/// Not thread-safe.
final class Allowance implements AutoCloseable {
  /// Each connection has so much of its own, so that no other can lock it out.
  private static final long OWN_BYTES = 256 << 10;

  private final AtomicLong sharedBytesLeft;
  private long heldBytes;

  Allowance(AtomicLong sharedBytesLeft) {
    this.sharedBytesLeft = sharedBytesLeft;
  }

  /// Raises 53200 if there is no room.
  void take(long bytes) {
    if (change(bytes) < 0) {
      give(bytes);
      throw new SluiceException(
              SqlState.OUT_OF_MEMORY,
              "out of memory for the messages and prepared statements of clients")
          .hint("Close prepared statements, send less at once, or give the JVM a larger heap.");
    }
  }

  void give(long bytes) {
    var _ = change(-bytes);
  }

  @Override
  public void close() {
    give(heldBytes);
  }

  private long change(long bytes) {
    long shared = Math.max(heldBytes + bytes - OWN_BYTES, 0) - Math.max(heldBytes - OWN_BYTES, 0);
    heldBytes += bytes;
    return shared == 0 ? 0 : sharedBytesLeft.addAndGet(-shared);
  }
}
