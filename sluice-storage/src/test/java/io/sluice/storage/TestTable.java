package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.ShardMap;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.segment.SegmentCache;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// A table on one store, for tests to fill and read.
final class TestTable implements AutoCloseable {
  static final Path TEMP = Path.of(System.getProperty("java.io.tmpdir"));

  final MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);
  private final SegmentFolder folder;
  SegmentCache cache = new SegmentCache(memory);
  SegmentStore store;
  Path tempDirectory = TEMP;
  final TestTask task = new TestTask();
  final List<SqlType> types;
  final TableDefinition definition;
  TableManifest manifest;

  TestTable(SqlType... types) {
    this((SegmentFolder) null, types);
  }

  TestTable(Path directory, SqlType... types) {
    this(SegmentFolder.unshared(Disk.REAL, directory), types);
  }

  TestTable(SegmentFolder folder, SqlType... types) {
    this.folder = folder;
    store = new SegmentStore(0, memory, cache, folder);
    this.types = List.of(types);
    definition = define(new Distribution.RoundRobin(), types);
    manifest = TableManifest.empty(definition);
  }

  static TableDefinition define(Distribution distribution, SqlType... types) {
    List<ColumnDefinition> columns =
        IntStream.range(0, types.length)
            .mapToObj(i -> new ColumnDefinition("c" + i, types[i], false))
            .toList();
    return new TableDefinition(1, "t", columns, distribution);
  }

  static Chunk longs(long... values) {
    return new Chunk(new Vector[] {new LongVector(values, null)}, values.length);
  }

  static List<List<Object>> rows(int count, IntFunction<Object> value) {
    return IntStream.range(0, count).mapToObj(row -> Arrays.asList(value.apply(row))).toList();
  }

  /// Goes on with a new store, as after a restart.
  void reopen() {
    store.close();
    store = new SegmentStore(0, memory, cache, folder);
    manifest.segments().forEach(store::register);
  }

  List<Path> files() {
    return manifest.segments().stream()
        .filter(each -> each.home() instanceof SegmentInfo.InFile)
        .map(each -> folder.pathOf(each.id()))
        .toList();
  }

  void verify() {
    manifest.segments().forEach(segment -> SegmentStore.verify(segment, folder));
  }

  TableWriter newWriter() {
    return store.newWriter(definition, ShardMap.onePerNode(1), 0, task, tempDirectory);
  }

  void insert(List<List<Object>> rows) {
    insertChunks(TestTask.chunks(types, rows));
  }

  void insertChunks(List<Chunk> chunks) {
    TableWriter writer = newWriter();
    Stage stage = writer.newStage(task);
    chunks.forEach(stage::push);
    stage.finish();
    writer.finish(task);
    manifest = manifest.append(writer.segments());
  }

  MorselSource scan(List<Integer> ordinals, ColumnFilter... filters) {
    return store.scan(definition, manifest.morsels(), ordinals, List.of(filters), task);
  }

  List<List<Object>> select(ColumnFilter... filters) {
    return task.rows(scan(IntStream.range(0, types.size()).boxed().toList(), filters), types);
  }

  /// What the function makes of each chunk of a scan.
  <T> List<T> eachChunk(MorselSource source, Function<Chunk, T> function) {
    List<T> results = new ArrayList<>();
    int morsels = source.open(task);
    MorselSource.Reader reader = source.newReader(task);
    try {
      for (int morsel = 0; morsel < morsels; morsel++) {
        reader.start(morsel);
        for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
          results.add(function.apply(chunk));
        }
      }
    } finally {
      reader.close();
      source.close();
    }
    return results;
  }

  List<Long> segmentIds() {
    return manifest.segments().stream().map(SegmentInfo::id).toList();
  }

  long storedBytes() {
    return manifest.segments().stream().mapToLong(SegmentInfo::bytes).sum();
  }

  /// Also checks that dropping the table gives all memory back.
  @Override
  public void close() {
    store.drop(segmentIds());
    task.close();
    assertThat(memory.usedBytes()).isZero();
    assertThat(task.memory().usedBytes()).isZero();
    store.close();
  }
}
