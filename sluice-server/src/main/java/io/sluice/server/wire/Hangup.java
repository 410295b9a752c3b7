package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import org.jspecify.annotations.Nullable;

/// Ends a connection. It unwinds to where the socket is closed.
final class Hangup extends RuntimeException {
  private final @Nullable SluiceException reason;

  /// @param reason for the client, or null if it has gone
  Hangup(@Nullable SluiceException reason) {
    super(null, null, false, false);
    this.reason = reason;
  }

  @Nullable SluiceException reason() {
    return reason;
  }
}
