package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.plan.catalog.FileSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetReadTest extends FileFixture {
  @Test
  void publicFilesHaveDuckDbsValues() throws IOException {
    try (Stream<Path> paths = Files.list(sharedData("parquet"))) {
      for (Path path : paths.filter(each -> each.toString().endsWith(".parquet")).toList()) {
        // DuckDB lacks the older LZ4 codec, so these two are checked below.
        if (!path.toString().endsWith("hadoop_lz4_compressed.parquet")) {
          compareWithDuckDb(path.toString());
        }
      }
    }
  }

  /// The values are those that Apache Arrow's tests expect.
  @ParameterizedTest
  @ValueSource(strings = {"hadoop_lz4_compressed", "non_hadoop_lz4_compressed"})
  void readsLz4WithAndWithoutFraming(String name) {
    FileSet set = files.describe(sharedData("parquet/" + name + ".parquet").toString(), Map.of());
    assertThat(read(set, List.of(0, 2), List.of()))
        .containsExactly(
            row(1593604800L, 42.0), row(1593604800L, 7.7),
            row(1593604801L, 42.125), row(1593604801L, 7.7));
  }

  @Test
  void flightsHaveDuckDbsValuesInOrder() {
    String path = sharedData("flights-3m.parquet").toString();
    FileSet set = files.describe(path, Map.of());
    assertThat(set.estimatedRows()).isEqualTo(3_000_000);
    long[] sums = new long[6];
    scan(
        set,
        List.of(0, 1, 2, 3, 4),
        List.of(),
        chunk -> {
          assertThat(((TextVector) chunk.column(3)).entries().isDictionary()).isTrue();
          for (int row = 0; row < chunk.rowCount(); row++) {
            long weight = sums[5]++ % 1009;
            for (int i = 0; i < 5; i++) {
              long value =
                  chunk.column(i) instanceof TextVector text
                      ? text.bytes()[text.start(row)] + text.bytes()[text.end(row) - 1]
                      : ((LongVector) chunk.column(i)).values()[row] % 100_003;
              sums[i] += weight * value;
            }
          }
        });
    assertThat(Arrays.stream(sums).boxed().toList())
        .isEqualTo(
            DuckDb.query(
                    """
                    SELECT sum(w * (epoch_us(date) % 100003))::BIGINT, sum(w * delay)::BIGINT,
                      sum(w * distance)::BIGINT,
                      sum(w * (ascii(origin) + ascii(origin[-1])))::BIGINT,
                      sum(w * (ascii(destination) + ascii(destination[-1])))::BIGINT, count(*)
                    FROM (SELECT *, file_row_number % 1009 AS w
                      FROM read_parquet('#', file_row_number = true))
                    """
                        .replace("#", path))
                .getFirst());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION snappy",
        "COMPRESSION brotli",
        "COMPRESSION gzip, PARQUET_VERSION v2",
        "COMPRESSION zstd, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0",
        "COMPRESSION lz4_raw, DICTIONARY_SIZE_LIMIT 100000"
      })
  void readsWhatDuckDbWrites(String options) {
    String path = path("duck.parquet");
    DuckDb.run(
        """
        COPY (SELECT CASE WHEN i %% 11 <> 3 THEN COLUMNS(* EXCLUDE i) END FROM (
          SELECT i, (i %% 200 - 100)::TINYINT a, (i %% 256)::UTINYINT b, (i * 9)::USMALLINT c,
            (hash(i) >> 32)::UINTEGER d, hash(i) e, ((hash(i) >> 32)::BIGINT - 2147483648)::INT f,
            (hash(i)::HUGEINT - 9223372036854775808)::BIGINT g, (i / 7)::FLOAT h, i / 7 j,
            (i - 3000)::DECIMAL(9, 2) k, (i - 3000)::DECIMAL(18, 3) l,
            ((i - 3000)::HUGEINT * hash(i))::DECIMAL(38, 5) m, 'é' || i n, 'k' || i %% 5 o,
            DATE '1960-01-01' + i::INT p, make_timestamp((i - 3000) * 1000003) q,
            make_timestamp((i - 3000) * 1000)::TIMESTAMP_MS r,
            make_timestamp(i * 7)::TIMESTAMP_NS s, make_timestamp(i * 7)::TIMESTAMPTZ t,
            to_months(i::INT) + to_days(3) + to_milliseconds(i) u, md5(i::VARCHAR)::UUID v,
            i %% 3 = 0 w, NULL::INT x, [i] y, TIME '00:00' + to_microseconds(i * 12000001) z
          FROM range(7000) t(i))) TO '%s' (ROW_GROUP_SIZE 4096, %s)
        """
            .formatted(path, options));
    compareWithDuckDb(path);
    assertThat(types(files.describe(path, Map.of()).columns()).subList(0, 5))
        .containsExactly(
            SqlType.SMALLINT,
            SqlType.SMALLINT,
            SqlType.INTEGER,
            SqlType.BIGINT,
            SqlType.numeric(20, 0));
  }

  @Test
  void rangesRuleOutRowGroupsButNoMatchingRow() {
    String path = path("sorted.parquet");
    DuckDb.run(
        """
        COPY (SELECT i - 4096 a, make_timestamp(i * 1000)::TIMESTAMP_MS b,
          (i + 2147479552)::UINTEGER c, CASE WHEN i >= 6144 THEN 1 END d, i - 4096 e
        FROM range(8192) t(i)) TO '%s' (ROW_GROUP_SIZE 2048)
        """
            .formatted(path));
    FileSet set = files.describe(path, Map.of());
    Map.of(
            new ColumnFilter.Range(0, -1, -1), -2048L,
            new ColumnFilter.Range(1, 4_096_000, 6_143_000), 0L,
            new ColumnFilter.Range(2, 1L << 31, (1L << 31) + 5), 0L,
            new ColumnFilter.Range(3, 0, 9), 2048L)
        .forEach(
            (range, first) ->
                assertThat(read(set, List.of(4), List.of(range)))
                    .hasSize(2048)
                    .startsWith(row(first)));
    assertThat(read(set, List.of(), List.of())).hasSize(8192);
  }

  @Test
  void filesOfAGlobMatchByColumnName() {
    DuckDb.run("COPY (SELECT 1 a, 2 b) TO '" + path("1.parquet") + "'");
    DuckDb.run("COPY (SELECT 4 b, 3 a) TO '" + path("2.parquet") + "'");
    assertThat(read(path("*.parquet"))).containsExactly(row(1L, 2L), row(3L, 4L));
    for (String other :
        List.of("5 a", "5 A, 'x' b", "5000000000 a, 6.25 b, [7] c", "5.5::DOUBLE a")) {
      DuckDb.run("COPY (SELECT " + other + ") TO '" + path("3.parquet") + "'");
      compareWithDuckDb(path("*.parquet"));
    }
  }

  @Test
  void foldersGiveColumnsAndRuleOutFiles() {
    DuckDb.run(
        "COPY (SELECT i, i % 3 AS k, ['a b/c+', NULL][i % 2 + 1] AS t, DATE '2024-01-01' AS d FROM range(60) t(i)) TO '"
            + path("out")
            + "' (FORMAT parquet, PARTITION_BY (d, k, t))");
    String pattern = path("out/**/*.parquet");
    compareWithDuckDb(pattern);
    FileSet set = files.describe(pattern, Map.of("filename", "true"));
    assertThat(types(set.columns()))
        .containsExactly(SqlType.BIGINT, SqlType.DATE, SqlType.BIGINT, SqlType.TEXT, SqlType.TEXT);
    assertThat(read(set, List.of(4, 2), List.of(new ColumnFilter.Range(2, 1, 1))))
        .hasSize(20)
        .allSatisfy(each -> assertThat(each.getFirst()).asString().contains("k=1"));
    assertThat(files.describe(pattern, Map.of("hive_partitioning", "false")).columns()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void nestedColumnsAreJson(String version) {
    DuckDb.run(
"""
COPY (SELECT CASE WHEN i %% 7 > 0 THEN COLUMNS(* EXCLUDE i) END FROM (
  SELECT i, {'a': nullif(i %% 3, 0), 'b"': {'c': 'x' || i, 'd': range(i %% 4)}} s,
    [range(i %% 3), NULL, [NULL, i]][1 : i %% 4] grid,
    map(range(i %% 3), [{'k': i}, NULL][1 : i %% 3]) m,
    list_transform(range(i %% 5), lambda x: CASE WHEN x <> 2 THEN {'x': x, 'y': [x = 1]} END) l
  FROM range(5000) t(i))) TO '%s' (PARQUET_VERSION %s)
"""
            .formatted(path("a.parquet"), version));
    compareWithDuckDb(path("a.parquet"));
  }

  @Test
  void valuesThatSluiceLacksAreErrors() {
    String path = path("odd.parquet");
    DuckDb.run("COPY (SELECT 1 id, DATE '5880000-01-01' never) TO '" + path + "'");
    FileSet set = files.describe(path, Map.of());

    assertThat(failure("22008", () -> read(set, List.of(1), List.of())).context())
        .contains("never");
    failure("22P04", () -> files.describeFor(path, Map.of(), List.of(column("a", SqlType.DATE))));
  }

  @Test
  void damageIsPlaced() throws IOException {
    List<List<Object>> rows = LongStream.range(0, 4096).mapToObj(i -> row(i)).toList();
    String path =
        write(
            "a.parquet",
            Map.of("row_group_size", "2048", "compression", "none"),
            List.of(column("id", SqlType.BIGINT)),
            rows);
    byte[] bytes = Files.readAllBytes(Path.of(path));
    bytes[bytes.length * 3 / 4] ^= 1;
    assertThat(failure("XX001", () -> read(save("a.parquet", bytes))).context())
        .isEqualTo("file \"" + path + "\", row group 1, column \"id\"");
    assertThat(failure("XX001", () -> read(save("a.parquet", Arrays.copyOf(bytes, 999)))).context())
        .contains(path);
    failure("XX001", () -> read(save("a.parquet", "")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alltypes_dictionary",
        "alltypes_plain.snappy",
        "delta_encoding_optional_column",
        "delta_length_byte_array",
        "fixed_length_decimal_legacy",
        "rle_boolean_encoding",
        "byte_stream_split.zstd",
        "hadoop_lz4_compressed",
        "float16_zeros_and_nans",
        "sort_columns",
        "list_columns",
        "repeated_primitive_no_list",
        "nested_maps.snappy"
      })
  void randomDamageGivesOnlyCodedErrorsInLittleMemory(String name) throws IOException {
    byte[] sound = Files.readAllBytes(sharedData("parquet/" + name + ".parquet"));
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 400; round++) {
      byte[] bytes = sound.clone();
      int at = random.nextInt(bytes.length - 5);
      if (round % 4 == 0) {
        Arrays.fill(bytes, at, at + random.nextInt(1, 5), (byte) 0xFF);
      } else {
        bytes[at] = (byte) random.nextInt();
      }
      try {
        read(save("damaged.parquet", bytes));
      } catch (SluiceException failure) {
        assertThat(failure.state().code()).isIn("XX001", "0A000", "22008", "22021");
        assertThat(failure.report().context()).contains("damaged.parquet");
        refused++;
      }
    }
    assertThat(refused).isPositive();
    assertThat(task.memory().peakBytes()).isLessThan(32 << 20);
  }

  private static List<List<Object>> asJsonb(List<List<Object>> rows) {
    TextForm jsonb = TextForm.of(SqlType.JSONB);
    return rows.stream()
        .map(
            each ->
                each.getFirst() == null
                    ? each
                    : row(jsonb.formatValue(jsonb.parse((String) each.getFirst()))))
        .toList();
  }

  private void compareWithDuckDb(String path) {
    FileSet set = files.describe(path, Map.of());
    String from = "read_parquet('" + path + "', union_by_name = true)";
    List<List<Object>> described = DuckDb.query("DESCRIBE FROM " + from);
    assertThat(names(set.columns())).isEqualTo(described.stream().map(List::getFirst).toList());
    List<Integer> flat = new ArrayList<>();
    for (int i = 0; i < described.size(); i++) {
      List<Integer> only = List.of(i);
      if (described.get(i).get(1).toString().matches("(STRUCT|MAP).*|.*\\[]\\[]")) {
        assertSameRows(
            asJsonb(read(set, only, List.of())),
            asJsonb(
                DuckDb.query(
                    "SELECT to_json(\"%s\")::VARCHAR FROM '%s'"
                        .formatted(set.columns().get(i).name(), path))));
      } else {
        flat.add(i);
      }
    }
    if (!flat.isEmpty()) {
      assertSameRows(
          read(set, flat, List.of()),
          DuckDb.rows(from, flat.stream().map(set.columns()::get).toList()));
    }
  }
}
