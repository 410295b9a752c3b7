package io.sluice.storage.segment;

import io.sluice.data.error.SluiceException;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/// Where the bytes of a [StoredSegment] are. Its calls come one at a time.
public interface SegmentBytes {
  /// All the bytes, in native memory, good until [#close].
  MemorySegment open();

  /// They can be opened again.
  void close();

  /// Gives the bytes up for good, once they are closed.
  void delete();

  /// Empty where the bytes cannot have been swapped for those of another segment.
  OptionalInt checksum();

  /// The XX001 that says where the bytes are.
  SluiceException damaged(String symptom);

  /// What [#open] has copied into memory.
  default long copiedBytes() {
    return 0;
  }

  /// Raises an error if bytes that are open have since been cut short.
  default void checkLength() {}
}
