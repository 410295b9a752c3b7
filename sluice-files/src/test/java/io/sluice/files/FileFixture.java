package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileTarget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/// A folder and a query, which must hold no memory when a test ends.
abstract class FileFixture {
  @TempDir Path folder;
  final TestTask task = new TestTask();
  final LocalFiles files = new LocalFiles(task.memory());

  @AfterEach
  void givesAllMemoryBack() {
    task.close();
    assertThat(task.memory().usedBytes()).isZero();
  }

  static Path sharedData(String name) {
    Path path = Path.of(System.getProperty("sluice.root"), "..", "shared", "data", name);
    assumeTrue(Files.exists(path));
    return path;
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static ColumnDefinition column(String name, SqlType type) {
    return new ColumnDefinition(name, type, false);
  }

  static List<String> names(List<ColumnDefinition> columns) {
    return columns.stream().map(ColumnDefinition::name).toList();
  }

  static List<SqlType> types(List<ColumnDefinition> columns) {
    return columns.stream().map(ColumnDefinition::type).toList();
  }

  static SluiceException.Report failure(String sqlState, Runnable action) {
    SluiceException failure = catchThrowableOfType(SluiceException.class, action::run);
    assertThat(failure).as("an error with state " + sqlState).isNotNull();
    assertThat(failure.state().code()).as(failure.getMessage()).isEqualTo(sqlState);
    return failure.report();
  }

  /// Reports the first difference, rather than two long lists.
  static void assertSameRows(List<List<Object>> actual, List<List<Object>> expected) {
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      if (!actual.get(i).equals(expected.get(i))) {
        assertThat(actual.get(i)).as("row " + i).isEqualTo(expected.get(i));
      }
    }
    assertThat(actual.size()).isEqualTo(expected.size());
  }

  String path(String name) {
    return folder.resolve(name).toString();
  }

  String save(String name, String text) {
    return save(name, text.getBytes(StandardCharsets.UTF_8));
  }

  String save(String name, byte[] bytes) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.write(folder.resolve(name), bytes).toString();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  List<String> everyFile() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.skip(1).map(each -> folder.relativize(each).toString()).sorted().toList();
    }
  }

  List<List<Object>> read(String pattern) {
    return read(files.describe(pattern, Map.of()));
  }

  List<List<Object>> read(FileSet set) {
    return read(set, IntStream.range(0, set.columns().size()).boxed().toList(), List.of());
  }

  List<List<Object>> read(FileSet set, List<Integer> ordinals, List<ColumnFilter> hints) {
    List<SqlType> types = ordinals.stream().map(i -> set.columns().get(i).type()).toList();
    List<List<Object>> rows = new ArrayList<>();
    scan(set, ordinals, hints, chunk -> rows.addAll(TestTask.rows(chunk, types)));
    return rows;
  }

  /// Also holds every vector to its bounds.
  void scan(FileSet set, List<Integer> ordinals, List<ColumnFilter> hints, Consumer<Chunk> sink) {
    MorselSource source = files.scan(set, ordinals, hints, task);
    int morsels = source.open(task);
    MorselSource.Reader reader = source.newReader(task);
    try {
      for (int morsel = 0; morsel < morsels; morsel++) {
        reader.start(morsel);
        for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
          checkBounds(chunk);
          sink.accept(chunk);
          task.scratch().release(0);
        }
      }
    } finally {
      task.scratch().release(0);
      reader.close();
      source.close();
    }
  }

  String write(
      String name,
      Map<String, String> options,
      List<ColumnDefinition> columns,
      List<List<Object>> rows) {
    FileTarget target = files.target(path(name), options, List.of());
    BlockWriter writer = files.writer(target, names(columns), types(columns), task);
    try {
      List<BlockWriter.Block> blocks = new ArrayList<>();
      for (int from = 0; from < rows.size(); from += writer.rowsPerBlock()) {
        BlockWriter.Block block = writer.newBlock(task);
        int to = Math.min(rows.size(), from + writer.rowsPerBlock());
        TestTask.chunks(types(columns), rows.subList(from, to)).forEach(block::add);
        blocks.add(block);
      }
      blocks.reversed().forEach(BlockWriter.Block::encode);
      blocks.forEach(BlockWriter.Block::append);
      writer.commit();
    } finally {
      writer.close();
    }
    return target.path();
  }

  private static void checkBounds(Chunk chunk) {
    for (Vector vector : chunk.columns()) {
      if (vector instanceof LongVector(long[] values, _, long min, long max)) {
        for (int row = 0; row < chunk.rowCount(); row++) {
          if (!vector.isNull(row) && (values[row] < min || values[row] > max)) {
            assertThat(values[row]).isBetween(min, max);
          }
        }
      }
    }
  }
}
