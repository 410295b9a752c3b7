package io.sluice.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.files.format.FileOptions;
import io.sluice.plan.catalog.FileSet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvInferenceTest extends FileFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,city\n1,Oslo\n2,Lima\n",
        "id,city\r\n1,Oslo\r\n2,Lima",
        "id,city\r1,Oslo\r2,Lima\r",
        "\uFEFFid;city\n1;Oslo\n2;Lima\n",
        "id\tcity\n1\tOslo\n2\tLima\n",
        "id|city\n1|Oslo\n2|Lima\n",
        "\"id\";\"city\"\n\"1\";\"Oslo\"\n\"2\";\"Lima\"",
        "\n\n id , city\n\n 1 ,Oslo\n  \n2,Lima\n\n\n",
        "Sales\nid,city\n1,Oslo\n2,Lima\n",
        "Sales report;\n;\nid;city\n1;Oslo\n2;Lima\n",
        "Sales report, first quarter, final\nMade today\n\nid,city\n1,Oslo\n2,Lima\n",
        "Sales report, final\nid;city\n1;Oslo\n2;Lima\n"
      })
  void filesAsPeopleSaveThemGiveOneTable(String text) {
    FileSet set = describe(text, Map.of());
    assertThat(set.columns())
        .containsExactly(column("id", SqlType.BIGINT), column("city", SqlType.TEXT));
    assertThat(read(set)).containsExactly(row(1L, "Oslo"), row(2L, "Lima"));
  }

  @ParameterizedTest
  @ValueSource(strings = {",", ";", "\t", "|"})
  void excelsDelimiterLineIsNoHeader(String delimiter) {
    FileSet set = describe("sep=,\ncode,city\nNO,Oslo\n".replace(",", delimiter), Map.of());
    assertThat(set.columns())
        .containsExactly(column("code", SqlType.TEXT), column("city", SqlType.TEXT));
    assertThat(read(set)).containsExactly(row("NO", "Oslo"));
  }

  @ParameterizedTest
  @CsvSource({
    "1, -20, BIGINT",
    "0, 007, TEXT",
    "1, +47, TEXT",
    "1, 2020_01, TEXT",
    "1, 0x1F, TEXT",
    "1, 2.50, DOUBLE",
    "1e-7, NaN, DOUBLE",
    "0.30000000000000004, -.5, DOUBLE",
    "0.10000000000000001, 1, DOUBLE",
    "00.5, 1, TEXT",
    "1, 1e999, TEXT",
    "9007199254740993, 0.5, NUMERIC",
    "99999999999999.99, 1, NUMERIC",
    "1, 12345678901234567891, NUMERIC",
    "TRUE, false, BOOLEAN",
    "t, f, BOOLEAN",
    "F, F, TEXT",
    "2020-02-29, 1999-12-31, DATE",
    "2021-02-29, 1999-12-31, TEXT",
    "01/02/2020, 03/04/2020, TEXT",
    "2020-01-01, 2020-01-01T10:00:00.5, TIMESTAMP",
    "2020-01-01 10:00Z, 2020-01-01 10:00:00+02, TIMESTAMPTZ",
    "2020-01-01 10:00, 2020-01-01 10:00Z, TEXT",
    "2020-01-01, 2020-01-01 10:00:00.123456789, TEXT",
    "'', '', TEXT",
    "'\"\"', 5, BIGINT"
  })
  void guessesOnlyTypesThatLoseNothing(String first, String second, TypeKind expected) {
    FileSet set = describe("k,v\na," + first + "\nb," + second + "\nc,\n", Map.of());
    assertThat(set.columns().get(1).type()).isEqualTo(SqlType.of(expected));
    assertThat(read(set)).hasSize(3).endsWith(row("c", null));
  }

  @Test
  void findsOrInventsNames() {
    assertThat(names(describe("a,,a,a_1\n1,2,3,4\n", Map.of()).columns()))
        .containsExactly("a", "column1", "a_2", "a_1");
    assertThat(read(describe("1,x\n2,y\n", Map.of()))).containsExactly(row(1L, "x"), row(2L, "y"));
    assertThat(read(describe("true,x\nfalse,y\n", Map.of()))).hasSize(2);
    assertThat(read(describe("1.5\n2\n", Map.of()))).containsExactly(row(1.5), row(2.0));
    assertThat(read(describe("id,2019\n1,2\n", Map.of()))).containsExactly(row(1L, 2L));
    assertThat(read(describe("a,b\n", Map.of()))).isEmpty();
    assertThat(read(describe("a,b\nc,d\n", Map.of("header", "false")))).hasSize(2);
    assertThat(names(describe("1,2\n3,4\n", Map.of("header", "true")).columns()))
        .containsExactly("1", "2");
  }

  @Test
  void quotesOpenOnlyAtTheStartOfAField() {
    assertThat(read(describe("a,b\n5\" nail,1\n6\" nail,2\n\"x\"\"\ny\",3\n", Map.of())))
        .containsExactly(row("5\" nail", 1L), row("6\" nail", 2L), row("x\"\ny", 3L));
    assertThat(read(describe("a,b\n\"say \\\"hi\\\"\",1\n", Map.of())))
        .containsExactly(row("say \"hi\"", 1L));
    assertThat(read(describe("a,b\n\"C:\\\",1\n", Map.of()))).containsExactly(row("C:\\", 1L));
  }

  @Test
  void optionsOverrideEveryGuess() {
    Map<String, String> options =
        Map.of(
            "skip",
            "1",
            "delim",
            ":",
            "quote",
            "'",
            "null",
            "NA",
            "types",
            "ZIP text, \"Unit price\" numeric(9, 2)");
    assertThat(read(describe("1:2:3\nzip:Unit price:c\n1:2.5:'a:b'\nNA:NA:'NA'\n", options)))
        .containsExactly(row("1", new BigDecimal("2.50"), "a:b"), row(null, null, "NA"));
    assertThat(read(describe("a,b\n\"x,1\n", Map.of("quote", "", "all_varchar", "true"))))
        .containsExactly(row("\"x", "1"));
    failure("42703", () -> describe("a\n1\n", Map.of("types", "b text")));
    failure("42704", () -> describe("a\n1\n", Map.of("types", "a money")));
    failure("22023", () -> describe("a\n1\n", Map.of("types", "a")));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1.5",
    "1, 007",
    "1.5, 99999999999999.99",
    "2020-01-01, 01/02/2020",
    "2020-01-01, 2020-01-01 10:00",
    "2020-01-01 10:00, 2020-01-01 10:00+02",
    "true, 1"
  })
  void aLateValueThatDoesNotFitNamesItsLineAndTheOptions(String usual, String late) {
    String text = "v\n" + (usual + "\n").repeat(21_000) + late + "\n";
    SluiceException.Report report = failure("22P02", () -> read(describe(text, Map.of())));
    assertThat(report.context()).endsWith("line 21002, column \"v\"");
    assertThat(report.hint()).contains("sample_size", "types");
    assertThat(read(describe(text, Map.of("sample_size", "-1")))).hasSize(21_001);
  }

  @Test
  void rowsNeverVanish() {
    assertThat(read(describe("a,b\n1,2\n,\n", Map.of())))
        .containsExactly(row(1L, 2L), row(null, null));
    for (String text : List.of("a,b\n1,2,3\n4,5,6\n", "1\na,b\nc,d\n", "a;b\n1\n2;3\n")) {
      assertThat(failure("22P04", () -> read(describe(text, Map.of()))).context())
          .endsWith("line 2");
    }
    failure("22P04", () -> describe("", Map.of()));
    assertThat(failure("22P04", () -> describe("\"a,b\n", Map.of())).message())
        .contains("unterminated");
  }

  @Test
  void bytesThatAreNotValidNameTheEncodingOption() {
    for (String text : List.of("a,b\n1,é\n", "é,b\n1,2\n")) {
      String path = save("a.csv", text.getBytes(StandardCharsets.ISO_8859_1));
      assertThat(failure("22021", () -> read(path)).hint()).contains("ENCODING");
    }
    assertThat(
            failure(
                    "0A000",
                    () -> read(save("a.csv", "a,b\n1,2\n".getBytes(StandardCharsets.UTF_16LE))))
                .hint())
        .contains("ENCODING");
    failure("XX001", () -> read(save("a.csv", new byte[] {0x1F, (byte) 0x8B, 8, 8})));
    String undefined = save("a.csv", new byte[] {'a', '\n', 'b', (byte) 0x81});
    assertThat(
            failure("22021", () -> read(files.describe(undefined, Map.of("encoding", "win1252"))))
                .context())
        .endsWith("line 2, column \"a\"");
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, utf8",
    "UTF-16, utf8",
    "x-UTF-16LE-BOM, latin1",
    "UTF-16LE, utf16le",
    "windows-1252, WIN1252"
  })
  void compressedAndEncodedFilesGiveTheSameTable(Charset charset, String option)
      throws IOException {
    List<List<Object>> rows = LongStream.range(0, 40_000).mapToObj(i -> row(i, "é\n" + i)).toList();
    String text =
        rows.stream()
            .map(each -> each.getFirst() + ";\"" + each.getLast() + '"')
            .collect(Collectors.joining("\r\n", "Two\r\nlines\r\nid;name\r\n", ""));
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(text.getBytes(charset));
    }
    for (String path :
        List.of(save("a.csv", text.getBytes(charset)), save("a.csv.gz", packed.toByteArray()))) {
      assertSameRows(read(files.describe(path, Map.of("encoding", option, "skip", "2"))), rows);
    }
    String cut = save("b.csv.gz", Arrays.copyOf(packed.toByteArray(), packed.size() - 9));
    failure("XX001", () -> read(files.describe(cut, Map.of("encoding", option, "skip", "2"))));
  }

  /// The reader's buffer holds some 256 kB, and cannot know beforehand where such a text ends.
  @Test
  void aCompressedFileMayEndAnywhereInTheBuffer() throws IOException {
    for (int length = (256 << 10) - 20; length < (256 << 10) - 10; length++) {
      String value = "x".repeat(length);
      try (OutputStream gzip =
          new GZIPOutputStream(Files.newOutputStream(folder.resolve("a.gz")))) {
        gzip.write(("v\n" + value).getBytes(UTF_8));
      }
      assertSameRows(read(path("a.gz")), List.of(row(value)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,5 | -1.234,25 | 1.5 | -1234.25",
        "0,125 | 2 | 0.125 | 2",
        "1,250 | 2,5 | 1.25 | 2.5",
        "31.01.2024 | 5.2.2024 | 2024-01-31 | 2024-02-05",
        "1/31/2024 | 05/02/2024 | 2024-01-31 | 2024-05-02",
        "2024/1/31 | 2024-02-05 | 2024-01-31 | 2024-02-05",
        "31-Jan-2024 | February 5, 2024 | 2024-01-31 | 2024-02-05",
        "1/31/2024 12:05 AM | 2/5/2024 1:05:09 pm | 2024-01-31 00:05 | 2024-02-05 13:05:09",
        "31/01/2024 9:30 | 05/02/2024 | 2024-01-31 09:30 | 2024-02-05"
      })
  void otherSpellingsGiveTheValuesOfACleanFile(
      String first, String second, String cleanFirst, String cleanSecond) {
    FileSet clean = describe("k,v\na," + cleanFirst + "\nb," + cleanSecond, Map.of());
    List<List<Object>> expected = read(clean);
    assertThat(types(clean.columns()).getLast()).isNotEqualTo(SqlType.TEXT);
    FileSet set = describe("k;v\na;" + first + "\nb;" + second, Map.of());
    assertThat(set.columns()).isEqualTo(clean.columns());
    assertThat(read(set)).isEqualTo(expected);
    assertThat(read(files.describeFor(path("a.csv"), Map.of(), clean.columns())))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "01/02/2020 | date_order | DMY | 2020-02-01",
        "01.02.2020 | date_order | MDY | 2020-01-02",
        "31/01/24 | date_order | DMY | 2024-01-31",
        "1,250 | decimal_separator | , | 1.25"
      })
  void whatCanBeReadInTwoWaysStaysTextUntilAnOptionSays(
      String value, String option, String choice, String clean) {
    List<List<Object>> expected = read(describe("k;v\na;" + clean, Map.of()));
    List<String> notices = new ArrayList<>();
    String path = save("a.csv", "k;v\na;" + value);
    assertThat(read(files.find(path, new FileOptions(Map.of(), List.of(), notices::add), null)))
        .containsExactly(row("a", value));
    assertThat(notices)
        .singleElement()
        .asString()
        .contains("\"v\"", option.toUpperCase(Locale.ROOT));
    assertThat(read(files.describe(path, Map.of(option, choice)))).isEqualTo(expected);
  }

  @Test
  void filesOfAGlobShareOneHeader() {
    save("0.csv", "");
    save("1.csv", "a,b\n1,2\n");
    save("2.csv", "My title\nA,B\n3,4.5\n");
    assertThat(read(path("*.csv"))).containsExactly(row(1L, 2.0), row(3L, 4.5));
    save("3.csv", "b,a\n5,6\n");
    assertThat(failure("22P04", () -> read(path("*.csv"))).context()).contains("3.csv");
  }

  @Test
  void airportsHaveDuckDbsValues() {
    String path = sharedData("airports.csv").toString();
    FileSet set = files.describe(path, Map.of());
    assertThat(types(set.columns())).endsWith(SqlType.TEXT, SqlType.DOUBLE, SqlType.DOUBLE);
    assertSameRows(read(set), DuckDb.rows("'" + path + "'", set.columns()));
  }

  private FileSet describe(String text, Map<String, String> options) {
    return files.describe(save("a.csv", text), options);
  }
}
