package io.sluice.exchange.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TempFilesTest {
  @TempDir Path directory;

  @Test
  void partsAreReadWhereTheyWereWritten() {
    TempFiles files = new TempFiles(directory, 100);
    SpoolFiles.SpoolFile file = files.create();
    file.write(2, ByteBuffer.wrap(new byte[] {3, 4, 5}));
    file.write(0, ByteBuffer.wrap(new byte[] {1, 2}));

    ByteBuffer bytes = ByteBuffer.allocate(3);
    file.read(1, bytes);
    assertThat(bytes.array()).containsExactly(2, 3, 4);
    assertThat(files.usedBytes()).isEqualTo(5);
    assertFails(() -> file.read(4, bytes.clear()), SqlState.IO_ERROR);
    file.delete();
    assertThat(files.usedBytes()).isZero();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void quotaCoversAllFilesAndComesBackWhenOneIsDeleted() {
    TempFiles files = new TempFiles(directory, 10);
    SpoolFiles.SpoolFile first = files.create();
    SpoolFiles.SpoolFile second = files.create();
    first.write(0, ByteBuffer.allocate(6));

    assertFails(
        () -> second.write(0, ByteBuffer.allocate(5)), SqlState.CONFIGURATION_LIMIT_EXCEEDED);
    second.delete();
    first.write(6, ByteBuffer.allocate(4));
    first.delete();
    assertThat(files.usedBytes()).isZero();
  }

  @Test
  void missingDirectoryIsNamed() {
    Path missing = directory.resolve("missing");

    assertThatThrownBy(new TempFiles(missing, 10)::create).hasMessageContaining(missing.toString());
  }

  @Test
  void interruptedClientIsCancelled() {
    SpoolFiles.SpoolFile file = new TempFiles(directory, 10).create();
    file.write(0, ByteBuffer.allocate(1));

    Thread.currentThread().interrupt();
    try {
      assertFails(() -> file.read(0, ByteBuffer.allocate(1)), SqlState.QUERY_CANCELED);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    file.delete();
  }

  @Test
  void longSpoolNeedsFewFiles() {
    TempFiles files = new TempFiles(directory, Long.MAX_VALUE);
    AtomicInteger fileCount = new AtomicInteger();
    SpoolFiles counted =
        () -> {
          fileCount.incrementAndGet();
          return files.create();
        };
    Spool spool = new Spool(counted, MemoryAccount.root(Long.MAX_VALUE), 1);
    Chunk chunk = new Chunk(new Vector[0], 1);

    List<Spool.Extent> extents =
        IntStream.range(0, 5000).mapToObj(_ -> spool.write(chunk)).toList();
    assertThat(fileCount).hasValueLessThan(50);
    extents.forEach(Spool.Extent::release);
    assertThat(files.usedBytes()).isZero();
  }

  private static void assertFails(Runnable action, SqlState state) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            SluiceException.class, failure -> assertThat(failure.state()).isEqualTo(state));
  }
}
