package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.ShardMap;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.disk.Device;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.segment.SegmentCache;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentFilesTest {
  @TempDir Path directory;

  private static List<Chunk> chunks(int count) {
    Random random = new Random(count);
    return IntStream.range(0, count)
        .mapToObj(_ -> TestTable.longs(random.longs(2048).toArray()))
        .toList();
  }

  private static long sum(Chunk chunk) {
    return Arrays.stream(((LongVector) chunk.column(0)).values(), 0, chunk.rowCount()).sum();
  }

  private static long sum(List<Chunk> chunks) {
    return chunks.stream().mapToLong(SegmentFilesTest::sum).sum();
  }

  private static long sum(TestTable table, MorselSource scan) {
    return table.eachChunk(scan, SegmentFilesTest::sum).stream().mapToLong(Long::longValue).sum();
  }

  private static long sum(TestTable table) {
    return sum(table, table.scan(List.of(0)));
  }

  /// What the system says, where it says anything.
  private void assertNothingIsMapped() throws IOException {
    Path maps = Path.of("/proc/self/maps");
    if (Files.exists(maps)) {
      assertThat(Files.readString(maps)).doesNotContain(directory.toString());
    }
  }

  @Test
  void aSmallSegmentIsASmallImage() {
    try (TestTable table = new TestTable(directory, SqlType.BIGINT, SqlType.TEXT)) {
      table.insert(List.of(List.of(7L, "seven")));
      assertThat(directory).isEmptyDirectory();
      assertThat(table.storedBytes()).isLessThan(80);
      table.reopen();
      assertThat(table.select()).hasToString("[[7, seven]]");
    }
  }

  @Test
  void storedSummariesAreThoseOfMemory() {
    try (TestTable stored = new TestTable(directory, RoundTripTest.ALL_TYPES);
        TestTable resident = new TestTable(RoundTripTest.ALL_TYPES)) {
      List<List<Object>> rows = RandomColumns.rows(stored.types, 15_000, new Random(1));
      stored.insert(rows);
      resident.insert(rows);
      stored.reopen();
      for (int ordinal = 0; ordinal < stored.types.size(); ordinal++) {
        assertThat(stored.store.summarize(stored.definition, stored.segmentIds(), ordinal))
            .usingRecursiveComparison()
            .isEqualTo(
                resident.store.summarize(resident.definition, resident.segmentIds(), ordinal));
      }
    }
  }

  @Test
  void storedSegmentsShareEqualDictionaries() {
    try (TestTable table = new TestTable(directory, SqlType.TEXT)) {
      table.insert(TestTable.rows(3000, row -> "mode " + row % 7));
      table.insert(TestTable.rows(3000, row -> "mode " + row % 7));
      List<TextEntries> entries =
          table.eachChunk(
              table.scan(List.of(0)), chunk -> ((TextVector) chunk.column(0)).entries());
      assertThat(entries).hasSizeGreaterThan(2).allMatch(each -> each == entries.getFirst());
    }
  }

  @Test
  void idsContinueAfterThoseOfAnyNode() {
    try (TestTable table = new TestTable(directory, SqlType.BIGINT)) {
      table.insertChunks(chunks(5));
      table.reopen();
      table.insertChunks(chunks(6));
      assertThat(table.segmentIds()).containsExactly(0L, 1L);
      table.store.continueAfter(3L << 48 | 70);
      assertThat(table.store.newId()).isEqualTo(71);
    }
  }

  @Test
  void aDroppedFileGoesWhenItsLastScanEnds() throws IOException {
    try (TestTable table = new TestTable(directory, SqlType.BIGINT)) {
      table.insertChunks(chunks(5));
      MorselSource scan = table.scan(List.of(0));
      table.store.drop(table.segmentIds());
      assertThat(sum(table, scan)).isEqualTo(sum(chunks(5)));
      assertThat(directory).isEmptyDirectory();
      assertNothingIsMapped();
    }
  }

  @Test
  void closingUnmapsUnderAScanAndKeepsTheFiles() throws IOException {
    try (TestTable table = new TestTable(directory, SqlType.BIGINT)) {
      table.insertChunks(chunks(5));
      MorselSource scan = table.scan(List.of(0));
      MorselSource.Reader reader = scan.newReader(table.task);
      reader.start(0);
      assertThat(reader.next()).isNotNull();
      table.reopen();
      assertNothingIsMapped();
      assertThatThrownBy(reader::next).isInstanceOf(IllegalStateException.class);
      reader.close();
      scan.close();
      assertThat(sum(table)).isEqualTo(sum(chunks(5)));
    }
  }

  @Test
  void mappingsAndCachedBlocksStayWithinBoundsUnderManyScans() {
    try (TestTable table = new TestTable(directory, SqlType.BIGINT)) {
      for (int file = 0; file < 40; file++) {
        table.insertChunks(chunks(5));
      }
      table.cache = new SegmentCache(table.memory, 6);
      table.reopen();
      for (long limit : new long[] {Long.MAX_VALUE, 64 << 10}) {
        table.memory.setLimitBytes(limit);
        IntStream.range(0, 12)
            .parallel()
            .forEach(
                _ -> {
                  try (TestTask task = new TestTask()) {
                    MorselSource scan =
                        table.store.scan(
                            table.definition,
                            table.manifest.morsels(),
                            List.of(0),
                            List.of(),
                            task);
                    assertThat(
                            task.rows(scan, table.types).stream()
                                .mapToLong(row -> (Long) row.getFirst())
                                .sum())
                        .isEqualTo(40 * sum(chunks(5)));
                  }
                });
        sum(table);
        assertThat(table.cache.mappingCount()).isBetween(1, 6);
      }
      assertThat(table.memory.usedBytes()).isLessThan(8 << 10);
    }
  }

  @Test
  void aFullDiskAtAnyStepFailsTheWriteAndLeavesNoFile() {
    FillingDevice device = new FillingDevice();
    try (TestTable table =
        new TestTable(SegmentFolder.unshared(new Disk(device), directory), SqlType.BIGINT)) {
      table.memory.setLimitBytes(3 << 20);
      List<Chunk> chunks = chunks(70);
      int failures = 0;
      for (boolean isWritten = false; !isWritten; ) {
        device.stepsLeft.set(failures);
        TableWriter writer = table.newWriter();
        try {
          Stage stage = writer.newStage(table.task);
          chunks.forEach(stage::push);
          stage.finish();
          isWritten = true;
          assertThat(writer.segments()).hasSizeGreaterThan(1);
          assertThat(device.isDurable()).isTrue();
        } catch (SluiceException error) {
          assertThat(error.state()).isEqualTo(SqlState.DISK_FULL);
          failures++;
        }
        writer.discard();
        assertThat(directory).isEmptyDirectory();
        assertThat(device.openFiles).hasValue(0);
        assertThat(table.memory.usedBytes()).isZero();
      }
      assertThat(failures).isGreaterThan(8);
    }
  }

  @Test
  void aTemporaryTableStaysOutOfTheDirectory() {
    try (TestTable table = new TestTable(directory, SqlType.BIGINT)) {
      TableDefinition temporary =
          table.definition.withName(new RelationName(Schemas.temporary(1), "t"));
      TableWriter writer =
          table.store.newWriter(temporary, ShardMap.onePerNode(1), 0, table.task, TestTable.TEMP);
      Stage stage = writer.newStage(table.task);
      chunks(10).forEach(stage::push);
      stage.finish();
      assertThat(writer.segments())
          .extracting(SegmentInfo::home)
          .containsExactly(new SegmentInfo.InProcess());
      assertThat(directory).isEmptyDirectory();
      writer.discard();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tablesWithoutRoomGoToTemporaryFilesThatDoNotOutliveThem(boolean isDropped)
      throws IOException {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      table.tempDirectory = directory;
      table.memory.setLimitBytes(4 << 20);
      List<Chunk> chunks = chunks(1500);
      table.insertChunks(chunks);
      assertThat(table.storedBytes()).isGreaterThan(20 << 20);
      assertThat(table.memory.usedBytes()).isLessThanOrEqualTo(2 << 20);
      assertThat(sum(table)).isEqualTo(sum(chunks));
      if (isDropped) {
        table.store.drop(table.segmentIds());
      } else {
        table.store.close();
      }
      assertThat(directory).isEmptyDirectory();
      assertNothingIsMapped();
      assertThat(table.memory.work().tryKeep(2 << 20)).isTrue();
    }
  }

  @Test
  void aLowerLimitMovesTablesOutUnderAnOpenScan() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      List<Chunk> chunks = chunks(500);
      table.insertChunks(chunks);
      MorselSource scan = table.scan(List.of(0));
      table.memory.setLimitBytes(2 << 20);
      assertThatThrownBy(() -> table.store.fitLimit(directory.resolve("missing")))
          .hasMessageContaining("missing");
      table.store.fitLimit(directory);
      assertThat(sum(table, scan)).isEqualTo(sum(chunks));
      assertThat(table.memory.usedBytes()).isLessThanOrEqualTo(1 << 20);
      assertThat(sum(table)).isEqualTo(sum(chunks));
    }
  }

  @Test
  void tablesMakeRoomForAChargeThatWouldFail() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      table.tempDirectory = directory;
      table.memory.setLimitBytes(20 << 20);
      List<Chunk> chunks = chunks(500);
      table.insertChunks(chunks);
      assertThat(table.memory.usedBytes()).isGreaterThan(7 << 20);
      table.memory.reserve(17 << 20);
      assertThat(table.memory.usedBytes()).isLessThan(20 << 20);
      table.memory.release(17 << 20);
      assertThat(sum(table)).isEqualTo(sum(chunks));
    }
  }

  /// Runs out of space after some steps, and notes what is not synced.
  private static final class FillingDevice implements Device {
    final AtomicInteger stepsLeft = new AtomicInteger();
    final AtomicInteger openFiles = new AtomicInteger();
    private final Set<Path> unsyncedBytes = ConcurrentHashMap.newKeySet();
    private final Set<Path> unsyncedNames = ConcurrentHashMap.newKeySet();

    boolean isDurable() {
      return unsyncedBytes.isEmpty() && unsyncedNames.isEmpty();
    }

    @Override
    public Handle create(Path file) throws IOException {
      step();
      Handle real = Device.REAL.create(file);
      openFiles.incrementAndGet();
      unsyncedNames.add(file);
      return new Handle() {
        @Override
        public void write(long position, ByteBuffer bytes) throws IOException {
          step();
          unsyncedBytes.add(file);
          real.write(position, bytes);
        }

        @Override
        public void truncate(long length) {
          throw new UnsupportedOperationException();
        }

        @Override
        public void sync() throws IOException {
          step();
          unsyncedBytes.remove(file);
        }

        @Override
        public void close() throws IOException {
          openFiles.decrementAndGet();
          real.close();
        }
      };
    }

    @Override
    public void delete(Path file) throws IOException {
      unsyncedBytes.remove(file);
      Device.REAL.delete(file);
    }

    @Override
    public void syncDirectory(Path folder) throws IOException {
      step();
      unsyncedNames.clear();
    }

    @Override
    public Handle open(Path file) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void createDirectory(Path folder) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void rename(Path from, Path to) {
      throw new UnsupportedOperationException();
    }

    private void step() throws IOException {
      if (stepsLeft.getAndDecrement() == 0) {
        throw new IOException("No space left on device");
      }
    }
  }
}
