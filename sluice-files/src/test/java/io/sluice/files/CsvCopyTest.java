package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.MorselSource;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvCopyTest extends FileFixture {
  private static final List<ColumnDefinition> TARGET =
      List.of(column("id", SqlType.INTEGER), column("note", SqlType.TEXT));

  @Test
  void followsPostgresRules() {
    assertThat(copy("1,\n2,\"\"\n3, a\"b,\"\"c\"d \n,\n", Map.of()))
        .containsExactly(row(1L, null), row(2L, ""), row(3L, " ab,\"cd "), row(null, null));
    assertThat(copy("1,\\N\n2,\"\\N\"\n3,\n", Map.of("null", "\\N")))
        .containsExactly(row(1L, null), row(2L, "\\N"), row(3L, ""));
    assertThat(copy("1,\"a\\\"b\\\\c\\d\"\n", Map.of("escape", "\\")))
        .containsExactly(row(1L, "a\"b\\c\\d"));
    failure("22P02", () -> copy("\"\",a\n", Map.of()));
    assertThat(copy("", Map.of())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"05/01/2024", "5.1.2024", " 12-11-24", "05/01/2024 10:30"})
  void refusesADateWhoseDayMayBeItsMonth(String date) {
    for (SqlType type : List.of(SqlType.DATE, SqlType.TIMESTAMP, SqlType.TIMESTAMPTZ)) {
      assertThat(failure("22007", () -> copyOne(date, type)).message()).contains("month first");
    }
  }

  @Test
  void takesADateThatHasOneReading() {
    assertThat(copyOne("1/31/2024", SqlType.DATE)).isEqualTo(copyOne("2024-01-31", SqlType.DATE));
    assertThat(copyOne("05/5/2024", SqlType.DATE)).isEqualTo(copyOne("2024-05-05", SqlType.DATE));
  }

  @Test
  void aRowThatSpellsTheNamesIsAHeader() {
    for (String text : List.of("1,a\n", "ID,Note\n1,a\n", "\uFEFFA title\n\nid;note\r\n1;a\r\n")) {
      assertThat(copy(text, Map.of())).containsExactly(row(1L, "a"));
    }
    assertThat(copy("x,y\n1,a\n", Map.of("header", "true"))).containsExactly(row(1L, "a"));
    failure("22P02", () -> copy("id,note\n1,a\n", Map.of("header", "false")));
    failure("22P04", () -> copy("x,y\n1,a\n", Map.of("header", "match")));
    assertThat(failure("22P04", () -> copy("note,id\n1,2\n", Map.of())).message())
        .contains("order");
  }

  @Test
  void errorsDeepInAFileHaveTheirExactLine() {
    String before = "1,\"two\r\nlines\"\n".repeat(70_000);
    String after = "1,a\n".repeat(70_000);
    assertThat(failure("22P02", () -> copy(before + "x,a\n" + after, Map.of())).context())
        .isEqualTo("file \"" + path("a.csv") + "\", line 140001, column \"id\"");
    Map.of("1\n", "missing data for column \"note\"", "1,2,3\n", "extra", "1,\"a\n", "unterminated")
        .forEach(
            (line, cause) -> {
              var report = failure("22P04", () -> copy(before + line + after, Map.of()));
              assertThat(report.message()).contains(cause);
              assertThat(report.context()).endsWith("line 140001");
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "delimiter=.", "null=1", "escape=\\", "quote=-", "header=false"})
  void everyTypeComesBack(String option) {
    String[] parts = option.split("=", -1);
    Map<String, String> options = option.isEmpty() ? Map.of() : Map.of(parts[0], parts[1]);
    List<List<Object>> rows = RandomTable.rows(option.isEmpty() ? 9000 : 500, 3);
    String path = write("all.csv", options, RandomTable.COLUMNS, rows);
    assertSameRows(read(files.describeFor(path, options, RandomTable.COLUMNS)), rows);
  }

  @Test
  void writesWhatPostgresWritesAndDuckDbReads() throws IOException {
    List<List<Object>> rows = List.of(row(1L, null), row(2L, ""), row(null, "a,\"b\"\n"));
    String path = write("a.csv", Map.of(), TARGET, rows);
    assertThat(Files.readString(Path.of(path)))
        .isEqualTo("id,note\n1,\n2,\"\"\n,\"a,\"\"b\"\"\n\"\n");
    assertThat(DuckDb.rows("read_csv('" + path + "', allow_quoted_nulls = false)", TARGET))
        .isEqualTo(rows);
    assertThat(read(path)).isEqualTo(rows);
    List<List<Object>> single = List.of(row("a;b"), row((Object) null), row("c;d"), row(""));
    assertThat(read(write("b.csv", Map.of(), TARGET.subList(1, 2), single))).isEqualTo(single);
    assertThat(Files.readString(Path.of(write("c.tsv", Map.of(), TARGET, List.of()))))
        .isEqualTo("id\tnote\n");
  }

  /// Quoted text that itself looks like rows, and fields longer than a morsel, defeat any guess.
  @ParameterizedTest
  @ValueSource(strings = {"copy", "query", "backslash"})
  void morselsReadAtOnceInAnyOrderHaveExactlyTheRows(String mode) {
    SplittableRandom random = new SplittableRandom(7);
    List<List<Object>> rows = new ArrayList<>();
    StringBuilder text = new StringBuilder("id,note\n");
    for (long id = 0; id < 150_000; id++) {
      boolean isLong = id % 50_000 == 30_000;
      boolean isBare = !isLong && !mode.equals("copy") && random.nextInt(9) == 0;
      String note =
          isLong
              ? "7,\"x\"\n8,y\r\n".repeat(200_000)
              : isBare ? "5\" nail" : RandomTable.text(random);
      String escaped =
          mode.equals("backslash")
              ? note.replace("\\", "\\\\").replace("\"", "\\\"")
              : note.replace("\"", "\"\"");
      text.append(id).append(',').append(isBare ? note : '"' + escaped + '"');
      text.append(List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
      rows.add(row(id, note));
    }
    String path = save("a.csv", text.toString());
    FileSet set =
        mode.equals("copy")
            ? files.describeFor(path, Map.of(), TARGET)
            : files.describe(path, Map.of());
    MorselSource source = files.scan(set, List.of(0, 1), List.of(), task);
    int morsels = source.open(task);
    assertThat(morsels).isGreaterThan(8);
    List<List<List<Object>>> backwards =
        IntStream.range(0, morsels)
            .parallel()
            .mapToObj(i -> readMorsel(source, morsels - 1 - i))
            .toList();
    assertSameRows(backwards.reversed().stream().flatMap(List::stream).toList(), rows);
  }

  private static List<List<Object>> readMorsel(MorselSource source, int morsel) {
    try (TestTask own = new TestTask()) {
      List<List<Object>> rows = new ArrayList<>();
      MorselSource.Reader reader = source.newReader(own);
      reader.start(morsel);
      for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
        rows.addAll(TestTask.rows(chunk, types(TARGET)));
      }
      reader.close();
      return rows;
    }
  }

  private List<List<Object>> copyOne(String value, SqlType type) {
    return read(files.describeFor(save("a.csv", value), Map.of(), List.of(column("v", type))));
  }

  private List<List<Object>> copy(String text, Map<String, String> options) {
    return read(files.describeFor(save("a.csv", text), options, TARGET));
  }
}
