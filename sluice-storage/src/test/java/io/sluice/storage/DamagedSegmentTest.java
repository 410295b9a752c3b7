package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DamagedSegmentTest {
  private static final SqlType[] TYPES = {SqlType.BIGINT, SqlType.TEXT, SqlType.TEXT};

  @TempDir Path directory;

  private static List<List<Object>> rows(int count, long seed) {
    Random random = new Random(seed);
    return IntStream.range(0, count)
        .mapToObj(
            row ->
                Arrays.<Object>asList(
                    random.nextLong(),
                    row % 9 == 0 ? null : "mode " + row % 5,
                    RandomColumns.sentence(random, 6)))
        .toList();
  }

  private TestTable tableWithFile() {
    TestTable table = new TestTable(directory, TYPES);
    table.insert(rows(5000, 1));
    assertThat(table.files()).hasSize(1);
    return table;
  }

  private static void assertDamaged(Runnable action, Object place) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            SluiceException.class,
            error -> assertThat(error.state()).isEqualTo(SqlState.DATA_CORRUPTED))
        .hasMessageContaining(place.toString());
  }

  /// Summaries and scans together use every byte.
  private static void readAll(TestTable table) {
    table.reopen();
    for (int ordinal = 0; ordinal < TYPES.length; ordinal++) {
      table.store.summarize(table.definition, table.segmentIds(), ordinal);
    }
    table.eachChunk(table.scan(List.of(0, 1, 2)), Chunk::rowCount);
  }

  private static void flip(Path file, long position, int bit) throws IOException {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(position);
      int old = bytes.read();
      bytes.seek(position);
      bytes.write(old ^ 1 << bit);
    }
  }

  private static void setLength(Path file, long length) throws IOException {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.setLength(length);
    }
  }

  @Test
  void aFlippedBitAnywhereInAFileNamesIt() throws IOException {
    try (TestTable table = tableWithFile()) {
      Path file = table.files().getFirst();
      long size = Files.size(file);
      for (long position = 0;
          position < size;
          position += position < 80 || position > size - 400 ? 1 : 251) {
        flip(file, position, (int) position % 8);
        assertDamaged(table::verify, file);
        assertDamaged(() -> readAll(table), file);
        flip(file, position, (int) position % 8);
      }
      table.verify();
      readAll(table);
    }
  }

  @Test
  void everyBitOfAnImageIsCovered() {
    try (TestTable table = new TestTable(directory, TYPES)) {
      table.insert(rows(40, 2));
      byte[] image = ((SegmentInfo.Image) table.manifest.segments().getFirst().home()).bytes();
      for (int bit = 0; bit < 8 * image.length; bit++) {
        image[bit / 8] ^= (byte) (1 << bit % 8);
        assertDamaged(table::verify, "log");
        image[bit / 8] ^= (byte) (1 << bit % 8);
      }
      table.verify();
    }
  }

  @Test
  void aShortLongOrMissingFileIsNamed() throws IOException {
    try (TestTable table = tableWithFile()) {
      Path file = table.files().getFirst();
      long size = Files.size(file);
      for (long length : new long[] {size + 1, size - 1, 4096, 3, 0, size}) {
        setLength(file, length);
        assertDamaged(table::verify, file);
        assertDamaged(() -> readAll(table), file);
      }
      Files.delete(file);
      assertDamaged(table::verify, file);
      assertDamaged(() -> readAll(table), file);
    }
  }

  @Test
  void aSoundFileOfTheSameSizeCannotStandInForAnother() throws IOException {
    try (TestTable table = new TestTable(directory, SqlType.BYTEA)) {
      for (int seed = 0; seed < 2; seed++) {
        byte[] value = new byte[100_000];
        new Random(seed).nextBytes(value);
        table.insert(TestTable.rows(1, _ -> ByteBuffer.wrap(value)));
      }
      List<Path> files = table.files();
      assertThat(files.getFirst()).hasSize(Files.size(files.getLast()));
      Files.copy(files.getFirst(), files.getLast(), StandardCopyOption.REPLACE_EXISTING);
      assertDamaged(table::verify, files.getLast());
      assertDamaged(table::select, files.getLast());
      table.reopen();
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a mapped file cannot be cut short")
  void aFileCutShortWhileMappedIsNamed() throws IOException {
    try (TestTable table = tableWithFile()) {
      Path file = table.files().getFirst();
      table.eachChunk(table.scan(List.of(0)), Chunk::rowCount);
      setLength(file, 0);
      for (int ordinal : new int[] {2, 0}) {
        assertDamaged(() -> table.eachChunk(table.scan(List.of(ordinal)), Chunk::rowCount), file);
      }
    }
  }

  @Test
  void onlyWhatIsReadIsVerified() throws IOException {
    try (TestTable table = tableWithFile();
        TestTable inMemory = new TestTable(TYPES)) {
      inMemory.insert(rows(5000, 1));
      flip(table.files().getFirst(), 1000, 0);
      table.reopen();
      assertThat(table.cache.mappingCount()).isZero();

      assertThat(table.store.summarize(table.definition, table.segmentIds(), 0))
          .usingRecursiveComparison()
          .isEqualTo(inMemory.store.summarize(inMemory.definition, inMemory.segmentIds(), 0));
      assertThat(table.task.rows(table.scan(List.of(2)), List.of(SqlType.TEXT)))
          .isEqualTo(rows(5000, 1).stream().map(row -> row.subList(2, 3)).toList());
      assertDamaged(
          () -> table.eachChunk(table.scan(List.of(0)), Chunk::rowCount), table.files().getFirst());
    }
  }
}
