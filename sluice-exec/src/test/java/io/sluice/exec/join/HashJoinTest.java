package io.sluice.exec.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.RandomRows;
import io.sluice.plan.JoinKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HashJoinTest {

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
      for (List<SqlType> keyTypes : JoinCase.KEY_TYPES) {
        for (int buildRows : new int[] {0, 1, 6, 60, 150}) {
          JoinCase sample = new JoinCase(task, seed++, kind, keyTypes);
          int domain = sample.random.nextBoolean() ? 8 : 200;
          sample.check(sample.rows(120, domain + 3), sample.rows(buildRows, domain));
        }
      }
    }
  }

  @Test
  void chainsMayBeLongerThanAChunk() {
    for (JoinKind kind : JoinKind.values()) {
      JoinCase sample = new JoinCase(task, kind.ordinal(), kind, List.of(SqlType.BOOLEAN));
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
      JoinCase sample = new JoinCase(task, keyTypes.size(), JoinKind.INNER, keyTypes);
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
    WordTable table = new TaggedHashTable(new BuildWords(vector, count), 0, task, task.newLease());
    int[] heads = new int[8];
    assertThat(table.find(vector, 8, new int[8], heads, true, task.scratch())).isEqualTo(8);
    assertThat(heads).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void wordsWithTheSameTagAreToldApart() {
    // The words whose hashes are these: two in one slot, and in the next one with the second's tag.
    long[] hashes = {5L << 56 | 1, 5L << 56 | 2, 6L << 56 | 2};
    long[] ofZero = new long[1];
    KeyHashes.mix(new long[1], 0, 1, ofZero);
    long[] words =
        Arrays.stream(hashes).map(hash -> Hashes.longOf(hash) - Hashes.longOf(ofZero[0])).toArray();
    for (int count = 1; count <= 3; count++) {
      for (boolean isReversed : new boolean[] {false, true}) {
        long[] given =
            IntStream.range(0, 3).mapToLong(row -> words[isReversed ? 2 - row : row]).toArray();
        LongVector vector = new LongVector(given, null);
        WordTable table =
            new TaggedHashTable(new BuildWords(vector, count), 0, task, task.newLease());
        int[] heads = new int[3];
        assertThat(table.find(vector, 3, new int[3], heads, false, task.scratch()))
            .isEqualTo(count);
        assertThat(heads).startsWith(IntStream.range(0, count).toArray());
      }
    }
  }

  @Test
  void distinctKeysMayBeSortedOrDense() {
    for (int seed = 0; seed < 12; seed++) {
      JoinCase sample =
          new JoinCase(task, seed, JoinKind.values()[seed / 4], List.of(SqlType.INTEGER));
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
    JoinCase sample = new JoinCase(task, 0, JoinKind.INNER, List.of(SqlType.INTEGER), false);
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
    for (List<SqlType> keyTypes : JoinCase.KEY_TYPES) {
      JoinCase sample = new JoinCase(task, seed++, JoinKind.SEMI, keyTypes, false);
      List<List<Object>> right = sample.rows(300, 5000);
      List<List<Object>> left = sample.rows(2000, 5000);
      HashJoin join = sample.build(right, List.of());
      Chunk chunk = TestTask.chunks(sample.types, left).getFirst();
      for (int key = 0; key < keyTypes.size(); key++) {
        int column = key;
        Set<Object> present = new HashSet<>();
        right.forEach(row -> present.add(RandomRows.canonical(row).get(column)));
        Set<Integer> passed =
            sample.passing(join.keyFilters(key, key), chunk.column(key), left.size());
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
    JoinCase sample = new JoinCase(task, 0, JoinKind.ANTI, List.of(SqlType.INTEGER), false);
    assertThat(sample.build(sample.rows(5, 5), List.of()).keyFilters(0, 0)).isEmpty();
  }
}
