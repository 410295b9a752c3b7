package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.text.TextForm;
import io.sluice.data.type.Dates;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.ColumnDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetListTest extends FileFixture {
  @Test
  void listsOfEveryTypeGoToDuckDbAndBack() {
    List<SqlType> types = new ArrayList<>(types(RandomTable.COLUMNS));
    types.addAll(List.of(SqlType.UUID, SqlType.JSON, SqlType.TIME));
    List<ColumnDefinition> columns = new ArrayList<>();
    for (SqlType type : types) {
      columns.add(column("c" + columns.size(), SqlType.arrayOf(type)));
    }
    SplittableRandom random = new SplittableRandom(1);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < 2500; row++) {
      rows.add(columns.stream().map(column -> list(column.type(), random)).toList());
    }
    String path = write("ours.parquet", Map.of("row_group_size", "2048"), columns, rows);

    assertSameRows(DuckDb.rows("'" + path + "'", columns), rows);
    assertSameRows(read(path), rows);
    // DuckDB writes no negative intervals.
    ColumnDefinition intervals = columns.remove(types.indexOf(SqlType.INTERVAL));
    String theirs = path("theirs.parquet");
    DuckDb.run(
        "COPY (SELECT * EXCLUDE %s FROM '%s') TO '%s'".formatted(intervals.name(), path, theirs));
    assertSameRows(read(theirs), DuckDb.rows("'" + path + "'", columns));
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void listsMayBeLongerThanChunksAndPages(String version) {
    String theirs = path("theirs.parquet");
    DuckDb.run(
        """
        COPY (SELECT list_transform(range(n), lambda i: nullif(i, 7)) a
          FROM (VALUES (2048), (0), (50000), (NULL), (1), (30001)) t(n))
        TO '%s' (PARQUET_VERSION %s)
        """
            .formatted(theirs, version));
    List<ColumnDefinition> columns = List.of(column("a", SqlType.arrayOf(SqlType.BIGINT)));
    List<List<Object>> rows = DuckDb.rows("'" + theirs + "'", columns);

    assertSameRows(read(theirs), rows);
    String ours = write("ours.parquet", Map.of(), columns, rows);
    assertSameRows(DuckDb.rows("'" + ours + "'", columns), rows);
    assertSameRows(read(ours), rows);
  }

  @Test
  void uuidsJsonAndTimesKeepTheirTypes() {
    List<ColumnDefinition> columns =
        List.of(column("u", SqlType.UUID), column("j", SqlType.JSON), column("t", SqlType.TIME));
    SplittableRandom random = new SplittableRandom(2);
    List<Object> row =
        columns.stream().map(column -> RandomTable.value(column.type(), random)).toList();
    String path = write("plain.parquet", Map.of(), columns, List.of(row));

    assertThat(DuckDb.query("SELECT column_type FROM (DESCRIBE FROM '" + path + "')"))
        .containsExactly(row("UUID"), row("JSON"), row("TIME"));
    assertSameRows(DuckDb.rows("'" + path + "'", columns), List.of(row));
    assertThat(types(files.describe(path, Map.of()).columns())).isEqualTo(types(columns));
  }

  @Test
  void infinitiesAndJsonbGoToDuckDbAndBack() {
    List<ColumnDefinition> columns =
        List.of(
            column("d", SqlType.DATE), column("t", SqlType.TIMESTAMP), column("j", SqlType.JSONB));
    Object jsonb = TextForm.of(SqlType.JSONB).parse("{\"b\":1,\"a\":2}");
    List<List<Object>> rows =
        List.of(
            row(Dates.INFINITE_DATE, -Dates.INFINITE_TIMESTAMP, jsonb),
            row(-Dates.INFINITE_DATE, Dates.INFINITE_TIMESTAMP, null));
    String path = write("ours.parquet", Map.of(), columns, rows);
    assertThat(DuckDb.query("SELECT d::text, t::text, j::text FROM '" + path + "'"))
        .containsExactly(
            row("infinity", "-infinity", "{\"a\": 2, \"b\": 1}"),
            row("-infinity", "infinity", null));

    String theirs = path("theirs.parquet");
    DuckDb.run("COPY (SELECT d, t FROM '%s') TO '%s'".formatted(path, theirs));
    assertSameRows(read(theirs), rows.stream().map(row -> row.subList(0, 2)).toList());
  }

  private static Object list(SqlType type, SplittableRandom random) {
    if (random.nextInt(8) == 0) {
      return null;
    }
    List<Object> elements = new ArrayList<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      elements.add(random.nextInt(6) == 0 ? null : RandomTable.value(type.elementType(), random));
    }
    return RandomTable.array(type, elements);
  }
}
