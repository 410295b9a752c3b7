package io.sluice.exchange;

/// What a read gave.
public enum Signal {
  CHUNK,
  /// No rows: the old batch is over, and the reader has moved to a later one, which may not exist
  /// yet.
  BATCH_ADVANCED,
  END
}
