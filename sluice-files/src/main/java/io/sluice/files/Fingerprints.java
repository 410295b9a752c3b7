package io.sluice.files;

import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.CRC32C;

/// Tells whether two nodes see the very same files under the same names.
final class Fingerprints {
  private static final int MAX_SAMPLED_FILES = 16;
  private static final int SAMPLE_BYTES = 4096;

  private Fingerprints() {}

  /// Covers what the file system says of each file, and both ends of some. Raises an error if any
  /// is missing, unreadable or of another version here.
  static long of(List<SourceFile> files) {
    CRC32C sum = new CRC32C();
    // Every read from a server checks the version, so one file shows that it can be reached.
    boolean isRemote = files.getFirst().version().access() != null;
    int step = isRemote ? files.size() : Math.ceilDiv(files.size(), MAX_SAMPLED_FILES);
    for (int i = 0; i < files.size(); i++) {
      try (InputFile file = files.get(i).open()) {
        sum.update(files.get(i).identity().getBytes(StandardCharsets.UTF_8));
        if (i % step == 0) {
          byte[] sample = new byte[(int) Math.min(file.size(), SAMPLE_BYTES)];
          for (long start : List.of(0L, file.size() - sample.length)) {
            file.read(start, sample, 0, sample.length);
            sum.update(sample);
          }
        }
      }
    }
    return sum.getValue();
  }
}
