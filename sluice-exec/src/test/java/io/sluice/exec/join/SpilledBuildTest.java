package io.sluice.exec.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SpilledBuildTest {
  private final TestTask task = new TestTask();

  @AfterEach
  void leavesNothingBehind() {
    assertThat(task.openFileCount()).isZero();
    task.close();
    assertThat(task.memory().usedBytes()).isZero();
  }

  @Test
  void everyKindAgreesWithItsDefinition() {
    int seed = 0;
    for (JoinKind kind : JoinKind.values()) {
      for (List<SqlType> keyTypes : JoinCase.KEY_TYPES) {
        for (long bytes : new long[] {1, 2 << 10}) {
          JoinCase sample = new JoinCase(task, seed++, kind, keyTypes).within(bytes);
          int domain = keyTypes.isEmpty() || sample.random.nextBoolean() ? 30 : 1000;
          sample.check(
              sample.rows(keyTypes.isEmpty() ? 10 : 150, domain + 3), sample.rows(200, domain));
          assertThat(sample.spilledBytes()).isPositive();
        }
      }
    }
  }

  /// A byte leaves parts that are dealt out again; the larger grant keeps some parts in memory.
  @Test
  void largePartsAreCutAndSomeStayInMemory() {
    int seed = 0;
    for (JoinKind kind : JoinKind.values()) {
      for (long bytes : new long[] {1, 1 << 20}) {
        JoinCase sample =
            new JoinCase(task, seed++, kind, List.of(SqlType.INTEGER, SqlType.BOOLEAN))
                .within(bytes);
        sample.check(sample.rows(2500, 9000), numbered(sample.rows(11_000, 9000)));
        assertThat(sample.spilledBytes()).isPositive();
      }
    }
  }

  @Test
  void oneKeyMayHoldMostRows() {
    int seed = 0;
    for (JoinKind kind : JoinKind.values()) {
      for (List<SqlType> keyTypes :
          List.of(
              List.<SqlType>of(),
              List.of(SqlType.INTEGER),
              List.of(SqlType.BOOLEAN, SqlType.TEXT))) {
        JoinCase sample = new JoinCase(task, seed++, kind, keyTypes).within(1);
        List<List<Object>> right = sample.rows(2500, 400);
        List<List<Object>> left = sample.rows(keyTypes.isEmpty() ? 5 : 100, 500);
        List<Object> hot =
            List.copyOf(
                right.stream()
                    .filter(row -> !row.contains(null))
                    .findFirst()
                    .orElseThrow()
                    .subList(0, keyTypes.size()));
        Stream.concat(right.stream().skip(300), left.stream().limit(4))
            .forEach(row -> Collections.copy(row, hot));
        sample.check(left, right);
      }
    }
  }

  /// The residual is `left < right`, and the rows that pass it lie in different blocks.
  @Test
  void aScalarSubqueryMayNotMatchInTwoBlocks() {
    for (int matches = 0; matches <= 2; matches++) {
      int seed = 0;
      JoinCase sample;
      do {
        sample = new JoinCase(task, seed++, JoinKind.SINGLE, List.of()).within(1);
      } while (sample.plan.residual().equals(Expr.TRUE));
      List<List<Object>> right = sample.rows(4000, 1);
      for (int match = 0; match < matches; match++) {
        right.get(match * 3999).set(1, 9L);
      }
      sample.check(List.of(List.of("a", 5L), List.of("b", 10L), List.of("c", 6L)), right);
    }
  }

  @Test
  void keyFiltersPassEveryMatchAndFewOthers() {
    for (SqlType type : List.of(SqlType.INTEGER, SqlType.BIGINT, SqlType.TEXT)) {
      JoinCase sample =
          new JoinCase(task, 1, JoinKind.INNER, List.of(type), false).within(64 << 10);
      List<List<Object>> right = sample.rows(4000, 40_000);
      List<List<Object>> left = sample.rows(2000, 40_000);
      HashJoin join = sample.build(right, sample.plan.output());
      assertThat(sample.spilledBytes()).isPositive();
      Set<Object> present =
          right.stream().map(List::getFirst).filter(Objects::nonNull).collect(Collectors.toSet());
      List<Integer> matches =
          IntStream.range(0, left.size())
              .filter(row -> present.contains(left.get(row).getFirst()))
              .boxed()
              .toList();
      Vector keys = TestTask.chunks(sample.types, left).getFirst().column(0);
      assertThat(sample.passing(join.keyFilters(0, 0), keys, left.size()))
          .containsAll(matches)
          .hasSizeLessThan(matches.size() + 200);
      join.close();
    }
  }

  private static List<List<Object>> numbered(List<List<Object>> rows) {
    for (int row = 0; row < rows.size(); row++) {
      rows.get(row).set(0, row - 4000L);
    }
    return rows;
  }
}
