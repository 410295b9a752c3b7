package io.sluice.exchange;

/// How the tasks of one consumer share an exchange.
public enum ScanMode {
  /// Each task claims whole batches, and reads each in order.
  BATCH,
  /// Like [#BATCH], but a batch keeps its producer's index, and so its place among other nodes'.
  RELAY,
  /// The tasks take chunks from one cursor.
  CHUNK,
  /// Like [#CHUNK], for a link: it also reports each advance of the frontier.
  FORWARD;

  boolean claimsBatches() {
    return this == BATCH || this == RELAY;
  }
}
