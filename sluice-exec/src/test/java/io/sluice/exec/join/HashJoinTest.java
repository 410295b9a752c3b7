package io.sluice.exec.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.RandomRows;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HashJoinTest {
  private static final List<List<SqlType>> KEY_TYPES =
      List.of(
          List.of(),
          List.of(SqlType.INTEGER),
          List.of(SqlType.BIGINT),
          List.of(SqlType.INTEGER, SqlType.INTEGER),
          List.of(SqlType.BOOLEAN, SqlType.BIGINT),
          List.of(SqlType.TEXT),
          List.of(SqlType.DOUBLE, SqlType.INTEGER),
          List.of(RandomRows.WIDE),
          List.of(SqlType.NUMERIC),
          List.of(SqlType.INTERVAL));

  private final TestTask task = new TestTask();

  @AfterEach
  void givesAllMemoryBack() {
    task.close();
    assertThat(task.memory().usedBytes()).isZero();
  }

  @Test
  void everyKindAgreesWithItsDefinition() {
    int seed = 0;
    for (JoinKind kind : JoinKind.values()) {
      for (List<SqlType> keyTypes : KEY_TYPES) {
        for (int buildRows : new int[] {0, 1, 6, 60, 150}) {
          Case sample = new Case(seed++, kind, keyTypes);
          int domain = sample.random.nextBoolean() ? 8 : 200;
          sample.check(sample.rows(120, domain + 3), sample.rows(buildRows, domain));
        }
      }
    }
  }

  @Test
  void chainsMayBeLongerThanAChunk() {
    for (JoinKind kind : JoinKind.values()) {
      Case sample = new Case(kind.ordinal(), kind, List.of(SqlType.BOOLEAN));
      sample.check(sample.rows(6, 2), sample.rows(5000, 50));
      sample.check(sample.rows(5000, 50), sample.rows(6, 2));
    }
  }

  @Test
  void largeBuildsAreSharedAmongThreads() {
    List<List<SqlType>> layouts =
        List.of(
            List.of(SqlType.INTEGER),
            List.of(SqlType.BIGINT),
            List.of(SqlType.INTEGER, SqlType.BOOLEAN));
    for (List<SqlType> keyTypes : layouts) {
      Case sample = new Case(keyTypes.size(), JoinKind.INNER, keyTypes);
      List<List<Object>> right = sample.rows(140_000, 300_000);
      right.removeIf(row -> row.getFirst() == null);
      right.addAll(sample.rows(12_000, 300_000));
      sample.check(sample.rows(20_000, 400_000), right);
    }
  }

  @Test
  void rowsThatRunPastTheirOwnersSlotsAreFound() {
    int count = 1 << 17;
    long[] words = new long[count];
    Arrays.setAll(words, row -> row);
    // Some words whose slot is the last of the first owner's half, or of the whole table.
    long[] candidate = {count};
    long[] hash = new long[1];
    for (int row = 0; row < 8; candidate[0]++) {
      KeyHashes.mix(candidate, 0, 1, hash);
      if (~hash[0] << 1 >>> 47 == 0) {
        words[row++] = candidate[0];
      }
    }
    LongVector vector = new LongVector(words, null);
    WordTable table = new TaggedHashTable(new BuildWords(vector, count), task, task.newLease());
    int[] heads = new int[8];
    assertThat(table.find(vector, 8, new int[8], heads, true, task.scratch())).isEqualTo(8);
    assertThat(heads).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void wordsWithTheSameSlotAndTagAreToldApart() {
    // A birthday search for two hashes that agree in the tag and in a small table's slot.
    long[] hashes = LongStream.range(0, 1 << 22).toArray();
    KeyHashes.mix(hashes, 0, hashes.length, hashes);
    long[] sorted = new long[hashes.length];
    Arrays.setAll(sorted, word -> Long.rotateLeft(hashes[word], 8) << 24 | word);
    Arrays.sort(sorted);
    int at =
        IntStream.range(1, sorted.length)
            .filter(i -> sorted[i] >>> 24 == sorted[i - 1] >>> 24)
            .findFirst()
            .orElseThrow();
    LongVector words =
        new LongVector(new long[] {sorted[at] & 0xFFFFFF, sorted[at - 1] & 0xFFFFFF}, null);
    for (int count = 1; count <= 2; count++) {
      WordTable table = new TaggedHashTable(new BuildWords(words, count), task, task.newLease());
      int[] heads = new int[2];
      assertThat(table.find(words, 2, new int[2], heads, false, task.scratch())).isEqualTo(count);
      assertThat(heads[count - 1]).isEqualTo(count - 1);
    }
  }

  @Test
  void distinctKeysMayBeSortedOrDense() {
    for (int seed = 0; seed < 12; seed++) {
      Case sample = new Case(seed, JoinKind.values()[seed / 4], List.of(SqlType.INTEGER));
      List<List<Object>> right = sample.rows(1500, 20);
      for (int row = 0; row < right.size(); row++) {
        right.get(row).set(0, (row - 500L) * (1 + seed % 2));
      }
      if (seed % 4 > 1) {
        Collections.shuffle(right, sample.random);
      }
      sample.check(sample.rows(3000, 1200), right);
    }
  }

  @Test
  void passesLeftColumnsOnAndCodesASmallBuildsText() {
    Case sample = new Case(0, JoinKind.INNER, List.of(SqlType.INTEGER), false);
    List<List<Object>> rows =
        List.of(List.of(1L, "one", 0L), List.of(2L, "two", 0L), List.of(3L, "one", 0L));
    HashJoin join = sample.build(rows, List.of(sample.left.getFirst(), sample.right.get(1)));
    Chunk left = TestTask.chunks(sample.types, rows).getFirst();
    List<Chunk> output = new ArrayList<>();
    join.probe().newStage(task, output::add).push(left);

    assertThat(output.getFirst().column(0)).isSameAs(left.column(0));
    TextEntries entries = ((TextVector) output.getFirst().column(1)).entries();
    assertThat(entries.isDictionary()).isTrue();
    assertThat(entries.count()).isEqualTo(2);
  }

  @Test
  void keyFiltersPassEveryMatchAndLittleElse() {
    int seed = 0;
    for (List<SqlType> keyTypes : KEY_TYPES) {
      Case sample = new Case(seed++, JoinKind.SEMI, keyTypes, false);
      List<List<Object>> right = sample.rows(300, 5000);
      List<List<Object>> left = sample.rows(2000, 5000);
      HashJoin join = sample.build(right, List.of());
      Chunk chunk = TestTask.chunks(sample.types, left).getFirst();
      for (int key = 0; key < keyTypes.size(); key++) {
        int column = key;
        Set<Object> present = new HashSet<>();
        right.forEach(row -> present.add(RandomRows.canonical(row).get(column)));
        Set<Integer> passed = passing(join.keyFilters(key, key), chunk.column(key), left.size());
        List<List<Object>> matches =
            new ReferenceJoin(JoinKind.MARK, sample.keys, false).run(left, right, 0).probed();
        int falsePositives = 0;
        for (int row = 0; row < left.size(); row++) {
          if (matches.get(row).getLast().equals(true)) {
            assertThat(passed).contains(row);
          }
          Object value = RandomRows.canonical(left.get(row)).get(key);
          falsePositives +=
              passed.contains(row) && (value == null || !present.contains(value)) ? 1 : 0;
        }
        assertThat(falsePositives).as("%s", keyTypes).isLessThan(40);
      }
    }
  }

  @Test
  void joinsThatKeepUnmatchedRowsHaveNoKeyFilters() {
    Case sample = new Case(0, JoinKind.ANTI, List.of(SqlType.INTEGER), false);
    assertThat(sample.build(sample.rows(5, 5), List.of()).keyFilters(0, 0)).isEmpty();
  }

  private Set<Integer> passing(List<ColumnFilter> filters, Vector values, int count) {
    Set<Integer> rows = new HashSet<>(IntStream.range(0, count).boxed().toList());
    for (ColumnFilter filter : filters) {
      switch (filter) {
        case ColumnFilter.Range(_, long min, long max, _, _) -> {
          long[] longs = ((LongVector) values).values();
          rows.removeIf(row -> values.isNull(row) || longs[row] < min || longs[row] > max);
        }
        case ColumnFilter.Test test -> {
          int[] selected = new int[count];
          int found = test.newTest().apply(task).select(values, count, selected);
          rows.retainAll(Arrays.stream(selected, 0, found).boxed().collect(Collectors.toSet()));
        }
      }
    }
    return rows;
  }

  /// Both sides have the keys, a text and an integer.
  private final class Case {
    final int seed;
    final Random random;
    final List<SqlType> types;
    final List<Column> left;
    final List<Column> right;
    final List<Plan.JoinKey> keys = new ArrayList<>();
    final Plan.Join plan;

    Case(int seed, JoinKind kind, List<SqlType> keyTypes) {
      this(seed, kind, keyTypes, true);
    }

    Case(int seed, JoinKind kind, List<SqlType> keyTypes, boolean varies) {
      this.seed = seed;
      random = new Random(seed * 7919L);
      types = new ArrayList<>(keyTypes);
      types.addAll(List.of(SqlType.TEXT, SqlType.INTEGER));
      Ids ids = new Ids();
      left = RandomRows.columns(types, ids);
      right = RandomRows.columns(types, ids);
      boolean isNullAware = kind == JoinKind.NULL_AWARE_MARK || kind == JoinKind.NULL_AWARE_ANTI;
      for (int key = 0; key < keyTypes.size(); key++) {
        boolean mayMatchNulls = varies && !(isNullAware && key == keyTypes.size() - 1);
        keys.add(
            new Plan.JoinKey(
                left.get(key), right.get(key), mayMatchNulls && random.nextInt(3) == 0));
      }
      plan =
          new Plan.Join(
              kind,
              new Plan.Values(left, List.of()),
              new Plan.Values(right, List.of()),
              keys,
              varies && random.nextBoolean()
                  ? new Expr.Compare(Comparison.LESS, left.getLast().ref(), right.getLast().ref())
                  : Expr.TRUE,
              kind == JoinKind.MARK || kind == JoinKind.NULL_AWARE_MARK
                  ? ids.newColumn("mark", SqlType.BOOLEAN)
                  : null);
    }

    List<List<Object>> rows(int count, int domain) {
      double nullShare = random.nextInt(2) * (count > 10_000 ? 0.0005 : 0.1);
      return RandomRows.rows(types, count, domain, nullShare, random);
    }

    HashJoin build(List<List<Object>> rows, List<Column> output) {
      HashJoin join = new HashJoin(plan, left, right, output, task);
      RandomRows.feed(join.buildSink(), RandomRows.chunks(types, rows, random), 2, task);
      return join;
    }

    void check(List<List<Object>> leftRows, List<List<Object>> rightRows) {
      ReferenceJoin.Result expected =
          new ReferenceJoin(plan.kind(), keys, !plan.residual().equals(Expr.TRUE))
              .run(leftRows, rightRows, types.size());
      HashJoin join = build(rightRows, plan.output());
      if (expected.probed() == null) {
        assertThatThrownBy(() -> probe(join, leftRows))
            .isInstanceOfSatisfying(
                SluiceException.class,
                error -> assertThat(error.state()).isEqualTo(SqlState.CARDINALITY_VIOLATION));
        return;
      }
      List<List<Object>> probed = probe(join, leftRows);
      String name = "seed %d, %s on %s".formatted(seed, plan.kind(), types);
      assertThat(RandomRows.bag(probed)).as(name).isEqualTo(RandomRows.bag(expected.probed()));
      assertThat(leftParts(probed)).as(name).isEqualTo(leftParts(expected.probed()));
      MorselSource trailing = join.trailingRows();
      List<List<Object>> trailingRows =
          trailing == null ? List.of() : task.rows(trailing, Column.types(plan.output()));
      assertThat(RandomRows.bag(trailingRows))
          .as(name)
          .isEqualTo(RandomRows.bag(expected.trailing()));
      join.close();
    }

    private List<List<Object>> probe(HashJoin join, List<List<Object>> leftRows) {
      List<List<Object>> probed = new ArrayList<>();
      Stage stage =
          join.probe()
              .newStage(
                  task,
                  chunk -> {
                    assertThat(chunk.rowCount()).isBetween(1, Chunk.MAX_ROWS);
                    probed.addAll(TestTask.rows(chunk, Column.types(plan.output())));
                  });
      RandomRows.chunks(types, leftRows, random)
          .forEach(chunk -> RandomRows.push(stage, chunk, task));
      stage.finish();
      return probed;
    }

    private List<List<Object>> leftParts(List<List<Object>> rows) {
      return rows.stream().map(row -> row.subList(0, types.size())).toList();
    }
  }
}
