package io.sluice.exec.aggregate;

import static io.sluice.exec.aggregate.AggregateRun.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.RandomRows;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Plan;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HashAggregateTest {
  private record Call(String name, int argument, int filter) {}

  private final TestTask task = new TestTask();

  @AfterEach
  void givesAllMemoryBack() {
    task.close();
    assertThat(task.memory().usedBytes()).isZero();
  }

  @Test
  void agreesWithAMapOfListsForAllTypes() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed * 7919L);
      List<SqlType> types = new ArrayList<>();
      int keyCount = seed % 4;
      for (int key = 0; key < keyCount; key++) {
        types.add(
            random.nextBoolean() ? anyType(random) : key == 1 ? SqlType.INTEGER : SqlType.TEXT);
      }
      types.addAll(List.of(anyType(random), anyType(random), RandomRows.MONEY, SqlType.BOOLEAN));
      int rowCount = new int[] {0, 3, 500, 5000, 5000}[seed % 5];
      int domain = new int[] {3, 12, 2000}[random.nextInt(3)];
      check(
          types,
          keyCount,
          RandomRows.rows(types, rowCount, domain, random.nextInt(2) * 0.2, random),
          random);
    }
  }

  @Test
  void followsIntegerKeysAsTheirRangesGrow() {
    for (long step : new long[] {1, -3, 1L << 20, 1L << 50}) {
      List<SqlType> types = List.of(SqlType.BIGINT, SqlType.BIGINT, SqlType.BOOLEAN);
      Random random = new Random(step);
      List<List<Object>> rows = RandomRows.rows(types, 12_000, 5, 0, random);
      for (int row = 0; row < rows.size(); row++) {
        rows.get(row)
            .set(0, row > 9000 && row % 50 == 0 ? null : random.nextInt(row / 2 + 1) * step);
        rows.get(row).set(1, row / 3000 * step);
      }
      check(types, 1, rows, random);
      check(types, 2, rows, random);
    }
  }

  /// The widest key follows from the others always, never, or only until the keys outgrow a word.
  @Test
  void keepsKeysApartThatOutgrowAWord() {
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.BIGINT, SqlType.BOOLEAN);
    for (int[] freeRows : new int[][] {{0, 0}, {0, 6000}, {0, 100}, {5000, 6000}}) {
      Random random = new Random(freeRows[1]);
      List<List<Object>> rows = new ArrayList<>();
      for (int row = 0; row < 6000; row++) {
        long key = (long) random.nextInt(50) << (row < 3000 ? 0 : 30);
        long extra = row >= freeRows[0] && row < freeRows[1] ? random.nextInt(2) : 0;
        rows.add(List.of(key, (key << 10) + extra, true));
      }
      check(types, 2, rows, random);
    }
  }

  @Test
  void partitionsManyGroups() {
    List<List<SqlType>> keyTypes =
        List.of(List.of(SqlType.BIGINT), List.of(SqlType.INTEGER, SqlType.TEXT));
    for (List<SqlType> keys : keyTypes) {
      Random random = new Random(keys.size());
      List<SqlType> types = new ArrayList<>(keys);
      types.add(SqlType.BOOLEAN);
      check(types, keys.size(), RandomRows.rows(types, 150_000, 900_000, 0.01, random), random);
    }
  }

  @Test
  void givesMemoryBackAsItsGroupsAreRead() {
    int groupCount = 200 * Chunk.MAX_ROWS;
    Random random = new Random(1);
    List<Chunk> chunks =
        Stream.generate(
                () ->
                    new Chunk(
                        new Vector[] {new LongVector(random.longs(Chunk.MAX_ROWS).toArray(), null)},
                        Chunk.MAX_ROWS))
            .limit(200)
            .toList();
    AggregateRun run = new AggregateRun(List.of(SqlType.BIGINT), 1, task).call("count", NONE);
    Aggregation aggregate = run.start(Plan.Phase.SINGLE);
    RandomRows.feed(aggregate.sink(), chunks, 1, task);
    long promised = run.promisedBytes();
    long used = task.memory().usedBytes();

    try (SourceCursor cursor = new SourceCursor(aggregate.results(), task)) {
      for (int read = 0; read < groupCount * 0.9; task.scratch().release(0)) {
        read += cursor.next().rowCount();
      }
      assertThat(run.promisedBytes()).isLessThan(promised / 2);
      assertThat(task.memory().usedBytes()).isLessThan(used - promised / 4);
    }
    assertThat(run.promisedBytes()).isZero();
  }

  /// As after a join, and then after a `UNION ALL` with text of other forms.
  @Test
  void groupsByCodesIntoLongColumns() {
    List<SqlType> types = List.of(SqlType.TEXT, SqlType.INTEGER, SqlType.TEXT, SqlType.BOOLEAN);
    for (int tableRows : new int[] {3000, 90_000}) {
      Random random = new Random(tableRows);
      RowBuffer table = new RowBuffer(types, Allocator.HEAP, tableRows);
      TestTask.chunks(types, RandomRows.rows(types, tableRows, tableRows / 30, 0.1, random))
          .forEach(table::append);
      Chunk columns = table.view();
      List<Chunk> chunks = new ArrayList<>();
      for (int chunk = 0; chunk < 8 + tableRows / 1000; chunk++) {
        int[] picked = random.ints(Chunk.MAX_ROWS, 0, tableRows).toArray();
        chunks.add(columns.gather(picked, picked.length, Allocator.HEAP));
      }
      chunks.addAll(
          RandomRows.chunks(types, RandomRows.rows(types, 3000, 20, 0.1, random), random));
      List<List<Object>> rows =
          chunks.stream().flatMap(chunk -> TestTask.rows(chunk, types).stream()).toList();
      Map<List<Object>, Integer> counts =
          RandomRows.bag(rows.stream().map(row -> row.subList(0, 3)).toList());
      AggregateRun run = new AggregateRun(types, 3, task).call("count", NONE);
      for (Plan.Phase phase : List.of(Plan.Phase.SINGLE, Plan.Phase.PARTIAL)) {
        Aggregation aggregate = run.start(phase);
        List<Stage> stages =
            List.of(aggregate.sink().newStage(task), aggregate.sink().newStage(task));
        for (Chunk chunk : chunks) {
          stages.get(random.nextInt(2)).push(chunk);
          task.scratch().release(0);
        }
        stages.forEach(Stage::finish);
        aggregate.sink().finish(task);
        Map<List<Object>, Integer> found = new HashMap<>();
        for (List<Object> row :
            task.rows(
                aggregate.results(),
                List.of(SqlType.TEXT, SqlType.INTEGER, SqlType.TEXT, SqlType.BIGINT))) {
          found.merge(row.subList(0, 3), ((Long) row.getLast()).intValue(), Integer::sum);
        }
        assertThat(found.equals(counts)).isTrue();
      }
    }
  }

  @Test
  void collapsesClusteredKeys() {
    List<SqlType> types = List.of(SqlType.INTEGER, SqlType.TEXT, SqlType.BOOLEAN);
    Random random = new Random(5);
    List<List<Object>> rows = RandomRows.rows(types, 130_000, 50, 0.1, random);
    for (int row = 0; row < rows.size(); row++) {
      rows.get(row).set(0, row / 3 % 40_000L);
      rows.get(row).set(1, "name " + row / 3 % 10);
    }
    check(types, 1, rows, random);
    check(types, 2, rows, random);
  }

  @Test
  void keepsKeysWithEqualHashesApart() {
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.BIGINT, SqlType.BOOLEAN);
    long[] firsts = {1, 2, 3, 4};
    long[] mixed = new long[firsts.length];
    KeyHashes.mix(firsts, 0, firsts.length, mixed);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < 40; row++) {
      rows.add(List.of(firsts[row % 4], -mixed[row % 4], row % 3 == 0));
    }
    long[] hashes =
        KeyHashes.of(types.subList(0, 2), TestTask.chunks(types, rows).getFirst(), Allocator.HEAP);
    assertThat(Arrays.stream(hashes).distinct()).hasSize(1);
    check(types, 2, rows, new Random(1));
  }

  @Test
  void memoryFollowsTheGroupsAndNotTheRows() {
    int groups = 147 * Chunk.MAX_ROWS;
    int rounds = 45;
    Aggregation aggregate =
        new AggregateRun(List.of(SqlType.BIGINT), 1, task)
            .call("count", NONE)
            .start(Plan.Phase.SINGLE);
    Sink sink = aggregate.sink();
    Stage stage = sink.newStage(task);
    long[] keys = new long[Chunk.MAX_ROWS];
    for (long first = 0; first < (long) groups * rounds; first += keys.length) {
      long offset = first % groups;
      Arrays.setAll(keys, row -> (offset + row) << 20);
      RandomRows.push(
          stage, new Chunk(new Vector[] {new LongVector(keys, null)}, keys.length), task);
    }
    stage.finish();
    sink.finish(task);

    assertThat(task.memory().peakBytes()).isLessThan((long) groups * rounds * Long.BYTES * 3 / 4);
    assertThat(task.rows(aggregate.results(), List.of(SqlType.BIGINT, SqlType.BIGINT)))
        .hasSize(groups)
        .allMatch(row -> row.getLast().equals((long) rounds));
  }

  private static SqlType anyType(Random random) {
    return RandomRows.TYPES.get(random.nextInt(RandomRows.TYPES.size()));
  }

  /// Runs what applies to each column after the keys. The last column is also the filter.
  private void check(List<SqlType> types, int keyCount, List<List<Object>> rows, Random random) {
    int last = types.size() - 1;
    List<Call> calls = new ArrayList<>(List.of(new Call("count", NONE, NONE)));
    calls.add(new Call("count", NONE, last));
    for (int column = keyCount; column <= last; column++) {
      for (String name : functionsFor(types.get(column))) {
        calls.add(new Call(name, column, random.nextInt(4) == 0 ? last : NONE));
      }
    }
    AggregateRun run = new AggregateRun(types, keyCount, task);
    calls.forEach(call -> run.call(call.name(), call.argument(), call.filter()));

    Map<List<Object>, List<List<Object>>> groups = new HashMap<>();
    if (keyCount == 0) {
      groups.put(List.of(), new ArrayList<>());
    }
    for (List<Object> row : rows) {
      List<Object> key = RandomRows.canonical(row.subList(0, keyCount));
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(row);
    }
    List<List<Object>> expected = new ArrayList<>();
    groups.forEach(
        (key, members) -> {
          List<Object> row = new ArrayList<>(key);
          calls.forEach(call -> row.add(reference(call, members)));
          expected.add(row);
        });
    List<Chunk> chunks = RandomRows.chunks(types, rows, random);
    Map<List<Object>, Integer> bag = canonicalBag(expected);
    assertThat(canonicalBag(run.single(chunks, rows.isEmpty() ? 0 : 1)))
        .as("%s", types)
        .isEqualTo(bag);
    assertThat(canonicalBag(run.inPhases(chunks, random))).as("%s", types).isEqualTo(bag);
    assertThat(run.spilledBytes()).isZero();
    if (groups.size() > Chunk.MAX_ROWS) {
      assertThat(canonicalBag(run.starved().single(chunks, 2))).as("%s", types).isEqualTo(bag);
      assertThat(groups.size() < 5 * Chunk.MAX_ROWS || run.spilledBytes() > 0).isTrue();
    }
  }

  private static Map<List<Object>, Integer> canonicalBag(List<List<Object>> rows) {
    return RandomRows.bag(
        rows.stream()
            .map(row -> RandomRows.canonical(row).stream().map(HashAggregateTest::addable).toList())
            .map(RandomRows::canonical)
            .toList());
  }

  private static List<String> functionsFor(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> List.of("bool_and", "bool_or");
      case TEXT, DOUBLE -> List.of("count", "min", "max");
      default -> List.of("count", "min", "max", "sum");
    };
  }

  private static Object reference(Call call, List<List<Object>> members) {
    List<Object> values =
        members.stream()
            .filter(row -> call.filter() == NONE || Objects.equals(row.get(call.filter()), true))
            .map(row -> call.argument() == NONE ? row : row.get(call.argument()))
            .filter(Objects::nonNull)
            .toList();
    return switch (call.name()) {
      case "count" -> (long) values.size();
      case "min", "bool_and" -> values.stream().min(RandomRows::compare).orElse(null);
      case "max", "bool_or" -> values.stream().max(RandomRows::compare).orElse(null);
      default ->
          values.stream()
              .map(HashAggregateTest::addable)
              .reduce(HashAggregateTest::add)
              .orElse(null);
    };
  }

  private static Object addable(Object value) {
    return value instanceof Long number ? BigDecimal.valueOf(number) : value;
  }

  private static Object add(Object left, Object right) {
    if (left instanceof Interval(int months, int days, long micros)) {
      Interval other = (Interval) right;
      return new Interval(months + other.months(), days + other.days(), micros + other.micros());
    }
    return ((BigDecimal) left).add((BigDecimal) right);
  }
}
