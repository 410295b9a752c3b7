package io.sluice.files.remote;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// What one request wants, and where the answer goes. Calls come one at a time, and start again
/// from [#range] after a failure that is worth another try, such as an `IOException` of its own.
interface Receiver {
  /// The first and last byte as `a-b`, or null for all.
  @Nullable String range();

  /// For the statuses 200, 206 and 416.
  void begin(Reply reply) throws IOException;

  /// Returns false if the rest of the body is of no use.
  boolean accept(ByteBuffer bytes) throws IOException;

  /// After a whole body: whether to ask for another range.
  default boolean wantsMore() {
    return false;
  }

  /// Grows with what a later try need not fetch again.
  default long keptBytes() {
    return 0;
  }
}
