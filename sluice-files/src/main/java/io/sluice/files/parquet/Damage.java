package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import org.jspecify.annotations.Nullable;

/// Errors for files that break the format.
final class Damage {
  private Damage() {}

  static SluiceException of(String problem) {
    return new SluiceException(SqlState.DATA_CORRUPTED, "invalid Parquet file: " + problem);
  }

  /// A part of the metadata that must be there.
  static <T> T present(@Nullable T part) {
    if (part == null) {
      throw of("a part of its metadata is missing");
    }
    return part;
  }

  static void check(boolean isSound, String problem) {
    if (!isSound) {
      throw of(problem);
    }
  }
}
