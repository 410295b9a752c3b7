package io.sluice.bench;

import java.io.Serializable;

/// A statement, with the way its rows are read.
///
/// @param sql where `{scratch}` stands for a directory that the engine may write to
record Step(String sql, Reading reading) implements Serializable {
  enum Reading {
    ROWS,
    /// The row count and a hash of every value, which depends on the rows' order.
    ORDERED_DIGEST,
    UNORDERED_DIGEST
  }

  static Step of(String sql) {
    return new Step(sql, Reading.ROWS);
  }

  static Step orderedDigest(String sql) {
    return new Step(sql, Reading.ORDERED_DIGEST);
  }
}
