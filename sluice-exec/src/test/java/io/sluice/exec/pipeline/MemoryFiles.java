package io.sluice.exec.pipeline;

import io.sluice.exchange.spool.SpoolFiles;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/// Spool files in memory, which refuse to be used or deleted after their deletion.
public final class MemoryFiles implements SpoolFiles {
  private final AtomicInteger openCount = new AtomicInteger();
  private final AtomicInteger misuseCount = new AtomicInteger();

  public int openCount() {
    return openCount.get();
  }

  /// Counted as well as thrown, since a query that is being torn down ignores failures.
  int misuseCount() {
    return misuseCount.get();
  }

  @Override
  public SpoolFile create() {
    openCount.incrementAndGet();
    NavigableMap<Long, byte[]> extents = new TreeMap<>();
    return new SpoolFile() {
      private boolean isDeleted;

      @Override
      public synchronized void write(long position, ByteBuffer bytes) {
        checkExists();
        byte[] extent = new byte[bytes.remaining()];
        bytes.get(extent);
        extents.put(position, extent);
      }

      @Override
      public synchronized void read(long position, ByteBuffer bytes) {
        checkExists();
        Map.Entry<Long, byte[]> written = extents.floorEntry(position);
        bytes.put(written.getValue(), (int) (position - written.getKey()), bytes.remaining());
      }

      @Override
      public synchronized void delete() {
        checkExists();
        isDeleted = true;
        openCount.decrementAndGet();
      }

      private void checkExists() {
        if (isDeleted) {
          misuseCount.incrementAndGet();
          throw new AssertionError("a spool file was used after its deletion");
        }
      }
    };
  }
}
