package io.sluice.exchange.spool;

import java.nio.ByteBuffer;

/// Makes temporary files. Every failure is a coded error.
@FunctionalInterface
public interface SpoolFiles {
  SpoolFile create();

  /// Threads may read and write different parts at once.
  interface SpoolFile {
    void write(long position, ByteBuffer bytes);

    /// Fills the buffer.
    void read(long position, ByteBuffer bytes);

    /// Never fails, because it runs among wake-ups and releases that must all happen.
    void delete();
  }
}
