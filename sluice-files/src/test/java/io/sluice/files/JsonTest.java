package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends FileFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':1,'city':'Oslo'}\n{'city':'Lima','id':2}\n",
        "\uFEFF{'id':1,'city':'Oslo'}\r\n\r\n{'id':2,'city':'Lim\\u0061'}",
        "[{'id':1,'city':'Oslo'},{'id':0,'city':'Lima','id':2}]",
        "[\n  {\n    'id': 1,\n    'city': 'Oslo'\n  },\n  {'id': 2, 'city': 'Lima'}\n]\n",
        "{\n'id': 1,\n'city': 'Oslo'\n}\n{\n'id': 2,\n'city': 'Lima'\n}"
      })
  void linesAndArraysGiveOneTable(String text) {
    FileSet set = describe(text);
    assertThat(set.columns())
        .containsExactly(column("id", SqlType.BIGINT), column("city", SqlType.TEXT));
    assertThat(read(set)).containsExactly(row(1L, "Oslo"), row(2L, "Lima"));
  }

  @Test
  void guessesOnlyTypesThatLoseNothing() {
    FileSet set =
        describe(
            """
        {'a':1,'b':'1','c':'2024-01-31','d':{'x': [1.50, 'é']},'e':1,'f':true,'g':null,'h':12345678901234567890123}
        {'a':2.5,'b':'','e':'1'}
        """);
    assertThat(types(set.columns()))
        .containsExactly(
            SqlType.DOUBLE,
            SqlType.TEXT,
            SqlType.DATE,
            SqlType.JSON,
            SqlType.JSON,
            SqlType.BOOLEAN,
            SqlType.TEXT,
            SqlType.NUMERIC);
    assertThat(read(set))
        .containsExactly(
            row(
                1.0,
                "1",
                19_753L,
                "{\"x\":[1.50,\"é\"]}",
                "1",
                true,
                null,
                new BigDecimal("12345678901234567890123")),
            row(2.5, "", null, null, "\"1\"", null, null, null));
  }

  @Test
  void errorsNameTheirLine() {
    String usual = "{'a':1}\n".repeat(100_000);
    Map.of(
            "{'a':1,}",
            "22P02",
            "{'a':'x'}",
            "22P02",
            "{'b':1}",
            "22P04",
            "7",
            "22P04",
            "{'a':'\\u0000'}",
            "22P05")
        .forEach(
            (line, state) ->
                assertThat(
                        failure(state, () -> read(describe(usual + line + "\n" + usual))).context())
                    .contains("line 100001"));
    failure("22P02", () -> read(describe("[{'a':1},")));
    failure("22P04", () -> describe(""));
    String latin = save("a.json", "{\"a\":\"é\"}".getBytes(StandardCharsets.ISO_8859_1));
    assertThat(failure("22021", () -> read(latin)).hint()).contains("ENCODING");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.json", "a.jsonl", "a.jsonl.gz"})
  void duckDbReadsWhatIsWritten(String name) {
    List<ColumnDefinition> columns =
        List.of(
            column("i", SqlType.BIGINT),
            column("t", SqlType.TEXT),
            column("d", SqlType.DATE),
            column("b", SqlType.BOOLEAN),
            column("l", SqlType.arrayOf(SqlType.INTEGER)));
    List<List<Object>> rows = RandomTable.rows(columns, 20_000, 1);
    assertSameRows(
        DuckDb.rows("read_json('" + write(name, Map.of(), columns, rows) + "')", columns), rows);
  }

  private FileSet describe(String text) {
    return files.describe(save("a.json", text.replace('\'', '"')), Map.of());
  }
}
