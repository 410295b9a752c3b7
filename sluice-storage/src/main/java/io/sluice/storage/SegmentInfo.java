package io.sluice.storage;

import io.sluice.exchange.BatchIndex;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the coordinator knows of a segment.
///
/// @param shard which decides the node that serves it. In one JVM, each node has the shard of its
///   number.
/// @param id unique across all nodes, and ascending as one task writes
/// @param firstHash with `lastHash`, the unsigned range of the shard that holds a HASH table's
///   segment; the whole range for other tables
/// @param bytes what it takes where it is kept
public record SegmentInfo(
    int shard,
    long id,
    long firstHash,
    long lastHash,
    int rowCount,
    long bytes,
    List<Run> runs,
    Home home) {
  public SegmentInfo {
    runs = List.copyOf(runs);
  }

  /// Adjacent rows that were written in one batch.
  public record Run(BatchIndex batch, int firstRow, int rowCount) {}

  /// How a segment is kept.
  public sealed interface Home {}

  /// In memory or a temporary file, so that it ends with the process.
  public record InProcess() implements Home {}

  /// In a file of the database's folder, which has [SegmentInfo#bytes] bytes.
  ///
  /// @param checksum covers the file's own checksums, and so tells it from any other file
  public record InFile(int checksum) implements Home {}

  /// A small segment, as the bytes that its file would have. The log carries them, and nothing may
  /// change them.
  public record Image(byte[] bytes) implements Home {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Image image && Arrays.equals(bytes, image.bytes);
    }

    /// Hashing the bytes would slow every set of segments.
    @Override
    public int hashCode() {
      return bytes.length;
    }
  }
}
