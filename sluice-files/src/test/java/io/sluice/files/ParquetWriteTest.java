package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.catalog.ColumnDefinition;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetWriteTest extends FileFixture {
  private static final List<ColumnDefinition> NUMERIC = List.of(column("n", SqlType.NUMERIC));

  @ParameterizedTest
  @CsvSource({
    "snappy, 122880, 23000",
    "zstd, 2048, 9000",
    "gzip, 4000, 5000",
    "lz4, 2048, 2049",
    "none, 2048, 1",
    "snappy, 2048, 0"
  })
  void everyTypeComesBackFromDuckDbAndSluice(String codec, String groupRows, int count) {
    List<List<Object>> rows = RandomTable.rows(count, count);
    String path =
        write(
            "all.parquet",
            Map.of("compression", codec, "row_group_size", groupRows),
            RandomTable.COLUMNS,
            rows);
    assertSameRows(DuckDb.rows("'" + path + "'", RandomTable.COLUMNS), rows);
    assertSameRows(read(path), rows);
  }

  @Test
  void statisticsAreTheTrueBounds() {
    String path = write("a.parquet", Map.of(), RandomTable.COLUMNS, RandomTable.rows(300, 5));
    for (ColumnDefinition column : RandomTable.COLUMNS) {
      if (!column.type().kind().isFloat() && column.type().kind() != TypeKind.INTERVAL) {
        String sql =
            """
            SELECT cast_to_type(stats_min_value, low) = low, cast_to_type(stats_max_value, high) = high,
              stats_null_count = absent
            FROM parquet_metadata('$'),
              (SELECT min(#) low, max(#) high, count(*) - count(#) absent FROM '$')
            WHERE path_in_schema = '#'
            """;
        assertThat(DuckDb.query(sql.replace("#", column.name()).replace("$", path)))
            .as(column.name())
            .containsExactly(row(true, true, true));
      }
    }
  }

  @Test
  void notANumberIsNotPrunedAway() {
    List<List<Object>> rows = List.of(row(1.0), row(Double.NaN));
    String path = write("a.parquet", Map.of(), List.of(column("x", SqlType.DOUBLE)), rows);
    assertThat(DuckDb.query("SELECT count(*) FROM '" + path + "' WHERE x > 5"))
        .containsExactly(row(1L));
  }

  @Test
  void defaultsAreSnappyLargeGroupsAndDictionariesWhereValuesRepeat() {
    List<List<Object>> rows =
        LongStream.range(0, 130_000).mapToObj(i -> row(i, "k" + i % 9000)).toList();
    List<ColumnDefinition> columns =
        List.of(column("a", SqlType.BIGINT), column("a", SqlType.TEXT));
    String path = write("a.parquet", Map.of(), columns, rows);
    assertThat(
            DuckDb.query(
                "SELECT path_in_schema, num_values, compression, encodings LIKE '%DICT%'"
                    + (" FROM parquet_metadata('" + path + "') WHERE row_group_id = 0")))
        .containsExactly(row("a", 122_880L, "SNAPPY", false), row("a_1", 122_880L, "SNAPPY", true));
    assertSameRows(read(path), rows);
  }

  @Test
  void longTextSpansPages() {
    List<List<Object>> rows =
        IntStream.range(0, 60)
            .mapToObj(i -> row(i % 7 == 0 ? null : i + "x".repeat(i * i * 99)))
            .toList();
    List<ColumnDefinition> columns = List.of(column("t", SqlType.TEXT));
    String path = write("a.parquet", Map.of(), columns, rows);
    assertSameRows(DuckDb.rows("'" + path + "'", columns), rows);
    assertSameRows(read(path), rows);
  }

  @ParameterizedTest
  @CsvSource({
    "1.5, -0.33333333333333333333",
    "0.000033333333333333333333, 7",
    "123456789012345678901234567890, 0.25"
  })
  void variableNumericsKeepEveryDigit(BigDecimal first, BigDecimal second) {
    String path = write("n.parquet", Map.of(), NUMERIC, List.of(row(first), row(second)));
    List<List<Object>> back = DuckDb.rows("'" + path + "'", NUMERIC);
    assertThat((BigDecimal) back.get(0).getFirst()).isEqualByComparingTo(first);
    assertThat((BigDecimal) back.get(1).getFirst()).isEqualByComparingTo(second);
  }

  @Test
  void valuesThatParquetCannotHoldAreErrors() throws IOException {
    List<List<Object>> rows = new ArrayList<>(Collections.nCopies(2048, row(BigDecimal.ONE)));
    rows.add(row(new BigDecimal("1e-25")));
    assertThat(
            failure("22003", () -> write("n.parquet", Map.of("row_group_size", "1"), NUMERIC, rows))
                .message())
        .contains("column \"n\"", "decimal(38,20)");
    List<ColumnDefinition> columns = List.of(column("i", SqlType.INTERVAL));
    for (long micros : new long[] {1, -1000, 1L << 50}) {
      List<List<Object>> interval = List.of(row(new Interval(0, 0, micros)));
      failure("22008", () -> write("i.parquet", Map.of(), columns, interval));
    }
    assertThat(everyFile()).isEmpty();
  }
}
