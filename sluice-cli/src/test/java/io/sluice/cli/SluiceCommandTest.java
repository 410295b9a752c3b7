package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.print.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SluiceCommandTest {
  record Run(int status, String out, String err) {}

  private static final String AWKWARD =
      """
      SELECT * FROM (VALUES (1.50, 'a,"b"', true), (NULL, '', false), (-20.25, E'x|\\ny\\x1B', NULL))
      AS t(amount, "the note", ok)\
      """;

  @Test
  void printsTablesAndTagsAsPsqlDoes() {
    Run run =
        run(
            "",
            "-c",
            "CREATE TABLE t (city text, sum int); INSERT INTO t VALUES ('Lima', 20), ('東京都', 4)",
            "-c",
            "SELECT * FROM t");

    assertThat(run)
        .isEqualTo(
            new Run(
                0,
                """
                CREATE TABLE
                INSERT 0 2
                  city  | sum
                --------+-----
                 Lima   |  20
                 東京都 |   4
                (2 rows)

                """,
                ""));
  }

  @Test
  void aTableShowsLineBreaksAndControlCharacters() {
    assertThat(run("", "--no-header", "-c", AWKWARD).out().lines())
        .containsExactly(
            "   1.50 | a,\"b\"    | t",
            "        |          | f",
            " -20.25 | x|      +| ",
            "        | y\\x1B    | ",
            "");
  }

  @Test
  void csvTellsNullFromEmpty() {
    assertThat(run("", "--format", "csv", "-c", "SET threads = 1", "-c", AWKWARD).out())
        .isEqualTo("amount,the note,ok\n1.50,\"a,\"\"b\"\"\",t\n,\"\",f\n-20.25,\"x|\ny\033\",\n");
  }

  @Test
  void jsonKeepsTypes() {
    String others = "SELECT 'NaN'::float8 AS x; SELECT 1 WHERE false";

    assertThat(run("", "--format=json", "-c", AWKWARD, "-c", others).out().lines())
        .containsExactly(
            "[{\"amount\":1.50,\"the note\":\"a,\\\"b\\\"\",\"ok\":true},",
            "{\"amount\":null,\"the note\":\"\",\"ok\":false},",
            "{\"amount\":-20.25,\"the note\":\"x|\\ny\\" + "u001b\",\"ok\":null}]",
            "[{\"x\":\"NaN\"}]",
            "[]");
  }

  @Test
  void jsonNestsArraysAndJson() {
    String query = "SELECT '{1.50,NULL}'::numeric[] a, '{x}'::text[] b, '{\"k\":\n[1]}'::json c";

    assertThat(run("", "--format=json", "-c", query).out().lines())
        .containsExactly("[{\"a\":[1.50,null],\"b\":[\"x\"],\"c\":{\"k\": [1]}}]");
  }

  @Test
  void rawPrintsValuesAsTheyAre() {
    assertThat(run("", "--format=raw", "-c", "SET threads = 1; SELECT '<b>\"', NULL, 2").out())
        .isEqualTo("<b>\"\t\t2\n");
  }

  @Test
  void warningsGoToStandardError() {
    var run = run("", "--format=raw", "-c", "COMMIT; DROP VIEW IF EXISTS v; SELECT 1");
    assertThat(run.out()).isEqualTo("1\n");
    assertThat(run.err().lines())
        .containsExactly(
            "WARNING:  there is no transaction in progress",
            "NOTICE:  view \"v\" does not exist, skipping");
    assertThat(run.status()).isZero();
  }

  @Test
  void markdownKeepsTextAsText() {
    assertThat(run("", "--format=markdown", "-c", "SELECT 1 AS a_b, '<b>|_x' AS c").out())
        .isEqualTo(
            """
            | a_b | c         |
            |----:|-----------|
            |   1 | \\<b>\\|\\_x |

            """);
  }

  @Test
  void stopsAtTheFirstErrorAndNamesItsLine(@TempDir Path directory) throws IOException {
    Path script = directory.resolve("script.sql");
    Files.writeString(
        script,
        "\uFEFFSELECT 'a;\r\n\\q' AS t; /* ;\r\n; */ SELECT 2 AS amount; SELECT\r\n"
            + "  amont FROM (SELECT 1 AS amount) t;\r\nSELECT 3;");

    assertThat(run("", "--format=csv", "-f", script.toString(), "-c", "SELECT 4"))
        .isEqualTo(
            new Run(
                1,
                "t\n\"a;\r\n\\q\"\namount\n2\n",
                script
                    + """
                    :4: ERROR:  42703: column "amont" does not exist
                    LINE 4:   amont FROM (SELECT 1 AS amount) t;
                              ^
                    HINT:  Did you mean "amount"?
                    """));
  }

  @Test
  void readsStandardInputToItsEnd() {
    assertThat(run("SELECT 1;\nSELECT\n2", "--format=csv", "--no-header", "--nodes", "3"))
        .isEqualTo(new Run(0, "1\n2\n", ""));
  }

  @Test
  void backslashCommandsListAndDescribeAsPsqlDoes(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("a b.sql"),
            "CREATE TABLE \"Sales\" (id int PRIMARY KEY, city text DEFAULT 'Oslo');\nCREATE VIEW v_1 AS SELECT 1 AS one");
    Run run =
        run(
            "\\i '"
                + script
                + "'\n\\d \"Sal\"*\n\\pset format csv\n\\dt\n\\dv public.v?1\n\\dn\n\\l\n\\du\n\\df hash\n\\di\n\\d v_1\n\\pset format table\n\\pset null ?\n\\x\nSELECT 1 AS a, NULL AS bc;\n\\q\nSELECT 1 / 0;");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out().replaceAll("(?m) +$", ""))
        .contains(
            """
                           Table "public.Sales"
         Column |  Type   | Collation | Nullable |   Default
        --------+---------+-----------+----------+--------------
         id     | integer |           | not null |
         city   | text    |           |          | 'Oslo'::text
        Constraints:
            "Sales_pkey" PRIMARY KEY (id)
        """
                .strip(),
            "Owner\npublic,Sales,table,sluice\nSchema,Name,Type,Owner\npublic,v_1,view,sluice\n",
            "View definition:",
            "-[ RECORD 1 ]\na  | 1\nbc | ?\n");
    Files.writeString(script, "\\i '" + script + "'");
    assertThat(run("", "-f", script.toString()).err()).contains("54000");
  }

  @Test
  void aClosedPipeEndsItQuietly() {
    OutputStream closed =
        new ByteArrayOutputStream() {
          @Override
          public void flush() throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    String endless = "SELECT * FROM generate_series(1, 9000000000000000)";

    assertThat(run(new byte[0], closed, "--format=csv", "-c", endless))
        .isEqualTo(new Run(SluiceCommand.PIPE_CLOSED, "", ""));
  }

  @Test
  void takesSqlThatLooksLikeAnOption() {
    assertThat(run("", "--format=csv", "-c", "-- first\nSELECT 1 AS \"a=b\"").out())
        .isEqualTo("a=b\n1\n");
  }

  @Test
  void keepsADirectoryAndChecksIt(@TempDir Path folder) throws IOException {
    String shop = folder.resolve("shop").toString();
    assertThat(run("", "check", shop).status()).isEqualTo(CheckCommand.NOT_CHECKED);
    assertThat(
            run(
                    "",
                    shop,
                    "-c",
                    "CREATE TABLE t AS SELECT hash(i) FROM generate_series(1, 20000) s(i)")
                .status())
        .isZero();
    assertThat(run("", shop, "--read-only", "--format=raw", "-c", "SELECT count(*) FROM t").out())
        .isEqualTo("20000\n");
    assertThat(run("", "check", shop).out()).startsWith("ok: 2 files");

    Path segment = folder.resolve("shop/segments").toFile().listFiles()[0].toPath();
    byte[] bytes = Files.readAllBytes(segment);
    bytes[bytes.length / 2] ^= 1;
    Files.write(segment, bytes);
    Run check = run("", "check", shop);
    assertThat(check.status()).isEqualTo(CheckCommand.DAMAGED);
    assertThat(check.err()).contains("XX001", segment.toString());
  }

  @Test
  void explainsBadUse() {
    assertThat(run("", "--format", "xml").status()).isEqualTo(SluiceCommand.BAD_USAGE);
    assertThat(run("", "-f", "missing.sql").err()).startsWith("ERROR:  58P01");
    assertThat(run("", "--nodes", "0").err()).startsWith("ERROR:  22023");
    assertThat(run("", "one", "two").status()).isEqualTo(SluiceCommand.BAD_USAGE);
    assertThat(run("", "serve", "--port", "65536").status()).isEqualTo(SluiceCommand.BAD_USAGE);
    assertThat(run(new byte[] {'\n', (byte) 0xE9}, OutputStream.nullOutputStream()).err())
        .isEqualTo("ERROR:  22021: the script is not UTF-8\nCONTEXT:  line 2\n");
  }

  static Run run(String input, String... arguments) {
    var out = new ByteArrayOutputStream();
    Run run = run(input.getBytes(UTF_8), out, arguments);
    return new Run(run.status(), out.toString(UTF_8), run.err());
  }

  private static Run run(byte[] in, OutputStream out, String... arguments) {
    var err = new ByteArrayOutputStream();
    var terminal =
        new Terminal(new ByteArrayInputStream(in), out, new PrintStream(err, true, UTF_8), "");
    return new Run(new SluiceCommand(terminal).run(arguments), "", err.toString(UTF_8));
  }
}
