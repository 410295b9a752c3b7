package io.sluice.exec.aggregate;

import static io.sluice.exec.aggregate.AggregateRun.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.RandomRows;
import io.sluice.exec.rows.Rows;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SortedAggregateTest {
  private static final List<SqlType> TYPES =
      List.of(
          SqlType.BIGINT,
          SqlType.BIGINT,
          SqlType.TEXT,
          SqlType.TEXT,
          SqlType.DOUBLE,
          SqlType.BOOLEAN);

  private final TestTask task = new TestTask();

  @AfterEach
  void close() {
    task.close();
  }

  @Test
  void agreesWithAMapOfListsForGroupsOfAnySize() {
    for (int groupCount : new int[] {1, 7, 30_000}) {
      Random random = new Random(groupCount);
      List<List<Object>> rows = new ArrayList<>();
      for (long id = 0; id < 70_000; id++) {
        long key = random.nextInt(groupCount);
        String word = "w" + random.nextInt(5);
        rows.add(List.of(key, id, word, ",", 0.5, random.nextBoolean()));
      }
      Collections.shuffle(rows, random);
      AggregateRun run = new AggregateRun(TYPES, 1, task);
      Column id = run.column(1);
      List<Column> words = List.of(run.column(2), run.column(3));
      run.call("count", NONE)
          .call("string_agg", words, NONE, false, List.of(new SortKey(id, true, false)))
          .call("string_agg", words, 5, true, List.of(new SortKey(run.column(2), false, false)))
          .call(
              "percentile_disc",
              List.of(run.column(4), id),
              NONE,
              false,
              List.of(new SortKey(id, false, false)))
          .call("sum", 1, 5);
      List<List<Object>> expected =
          rows.stream().collect(Collectors.groupingBy(List::getFirst)).values().stream()
              .map(SortedAggregateTest::model)
              .toList();
      assertThat(RandomRows.bag(run.single(RandomRows.chunks(TYPES, rows, random), 3)))
          .isEqualTo(RandomRows.bag(expected));
      assertThat(run.spilledBytes()).isZero();
      assertThat(RandomRows.bag(run.starved().single(RandomRows.chunks(TYPES, rows, random), 3)))
          .isEqualTo(RandomRows.bag(expected));
      assertThat(run.spilledBytes()).isPositive();
    }
  }

  @Test
  void selectsWhatASortPutsAtAPosition() {
    Random random = new Random(1);
    Column column = new Column(1, "value", SqlType.BIGINT);
    for (int trial = 0; trial < 2000; trial++) {
      int shift = random.nextInt(Long.SIZE);
      long[] values = random.longs(2 + random.nextInt(200)).map(each -> each >> shift).toArray();
      long[] sorted = Arrays.stream(values).sorted().toArray();
      int position = random.nextInt(values.length - 1);
      Selection selection = new Selection(new SortKey(column, false, false));
      selection.load(new LongVector(values, null), Rows.all(), 0, values.length, task.scratch());
      assertThat(values[selection.select(position)]).isEqualTo(sorted[position]);
      assertThat(values[selection.after(position)]).isEqualTo(sorted[position + 1]);
      task.scratch().release(0);
    }
  }

  private static List<Object> model(List<List<Object>> group) {
    List<List<Object>> byId =
        group.stream().sorted(Comparator.comparing(row -> (Long) row.get(1))).toList();
    List<List<Object>> passing = group.stream().filter(row -> (Boolean) row.get(5)).toList();
    return Arrays.asList(
        group.getFirst().getFirst(),
        (long) group.size(),
        String.join(",", words(byId.reversed())),
        passing.isEmpty() ? null : String.join(",", new TreeSet<>(words(passing))),
        byId.get((group.size() - 1) / 2).get(1),
        passing.isEmpty()
            ? null
            : BigDecimal.valueOf(passing.stream().mapToLong(row -> (Long) row.get(1)).sum()));
  }

  private static List<String> words(List<List<Object>> rows) {
    return rows.stream().map(row -> (String) row.get(2)).toList();
  }
}
