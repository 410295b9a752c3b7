package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Hashes;
import io.sluice.plan.catalog.Statistics.ColumnStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ColumnSummaryTest {
  private static ColumnSummary summarize(TestTable table, List<Long> segmentIds) {
    return table.store.summarize(table.definition, segmentIds, 0);
  }

  private static ColumnStatistics statistics(SqlType type, List<List<Object>> rows) {
    try (TestTable table = new TestTable(type)) {
      table.insert(rows);
      return summarize(table, table.segmentIds()).toStatistics(type);
    }
  }

  @Test
  void mergedSummariesDescribeEveryType() {
    Random random = new Random(1);
    for (SqlType type : RoundTripTest.ALL_TYPES) {
      try (TestTable table = new TestTable(type)) {
        List<List<Object>> rows = RandomColumns.rows(table.types, 70_000, random);
        table.insert(rows.subList(0, 100));
        table.insert(rows.subList(100, rows.size()));
        ColumnSummary summary =
            table.segmentIds().stream()
                .map(id -> summarize(table, List.of(id)))
                .reduce(ColumnSummary.EMPTY, ColumnSummary::merge);
        List<Object> values = rows.stream().map(List::getFirst).filter(Objects::nonNull).toList();
        assertThat(summary.nullCount()).isEqualTo(rows.size() - values.size());
        assertThat(summary.toStatistics(type).distinctCount())
            .as("%s", type)
            .isCloseTo(new HashSet<>(values).size(), withinPercentage(5));
        if (type.kind() != TypeKind.BYTEA && type.kind() != TypeKind.INTERVAL) {
          Object[] sorted =
              values.stream().filter(value -> !value.equals(Double.NaN)).sorted().toArray();
          assertThat(List.of(summary.min(), summary.max()))
              .containsExactly(sorted[0], sorted[sorted.length - 1]);
        }
      }
    }
  }

  @Test
  void distinctCountsAreCloseAtEveryScale() {
    for (int distinct : new int[] {1, 3, 25, 1000, 7000, 20_000, 300_000}) {
      assertThat(
              statistics(SqlType.BIGINT, TestTable.rows(300_000, row -> row % distinct * 3L))
                  .distinctCount())
          .isCloseTo(distinct, withinPercentage(5));
      assertThat(
              statistics(SqlType.TEXT, TestTable.rows(300_000, row -> "v" + row % distinct))
                  .distinctCount())
          .isCloseTo(distinct, withinPercentage(5));
    }
  }

  @Test
  void commonValuesAreFoundWhereverTheyStand() {
    List<List<Object>> rows =
        TestTable.rows(300_000, row -> row >= 270_000 ? -1L : row % 4 == 0 ? -2L : (long) row);

    assertThat(statistics(SqlType.BIGINT, rows).commonValues())
        .satisfiesExactly(
            first -> {
              assertThat(first.hash()).isEqualTo(Hashes.ofLong(-2));
              assertThat(first.fraction()).isCloseTo(0.225, withinPercentage(10));
            },
            second -> {
              assertThat(second.hash()).isEqualTo(Hashes.ofLong(-1));
              assertThat(second.fraction()).isCloseTo(0.1, withinPercentage(10));
            });
  }

  @Test
  void nullsAreLeftOut() {
    assertThat(
            statistics(
                SqlType.TEXT,
                TestTable.rows(4000, row -> row % 2 == 0 ? null : row % 4 == 1 ? "ab" : "cdef")))
        .usingRecursiveComparison()
        .ignoringFields("commonValues")
        .isEqualTo(new ColumnStatistics(2, 0.5, 3, "ab", "cdef"));
    assertThat(statistics(SqlType.BIGINT, TestTable.rows(10, _ -> null)))
        .isEqualTo(new ColumnStatistics(0, 1, 8, null, null));
    assertThat(statistics(SqlType.BIGINT, List.of()))
        .isEqualTo(new ColumnStatistics(0, 0, 8, null, null));
  }
}
