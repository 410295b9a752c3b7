package io.sluice.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.bench.Postgres;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Sends the same messages to Sluice and to PostgreSQL, and expects the same back, byte for byte.
class ProtocolTest {
  private static final short NONE = 0;
  private static final short ONE = 1;

  private static Postgres postgres;

  private Served served;
  private WireClient sluice;
  private WireClient oracle;

  @BeforeAll
  static void startPostgres(@TempDir Path scratch) throws Exception {
    postgres = new Postgres(scratch);
  }

  @AfterAll
  static void stopPostgres() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @BeforeEach
  void connect() throws Exception {
    served = new Served();
    sluice = served.logIn();
    oracle = new WireClient(postgres.port());
    oracle.logIn("postgres", postgres.password(), "postgres", "TimeZone", "UTC");
    oracle.query("DROP TABLE IF EXISTS t");
    queries("CREATE TABLE t (a int NOT NULL, b text)");
  }

  @AfterEach
  void disconnect() throws IOException {
    oracle.close();
    sluice.close();
    served.close();
  }

  @Test
  void simpleQueries() throws IOException {
    queries(
        "",
        " -- nothing",
        ";;",
        "SELECT 1 AS a, NULL::text AS b; SELECT 'é' AS c WHERE false",
        "SELECT 'é😀' AS a; SELECT nothing",
        "INSERT INTO t VALUES (1, 'x'), (2, NULL) RETURNING *",
        "UPDATE t SET a = a + 1",
        "SHOW timezone",
        "SET TIME ZONE 'Asia/Tokyo'",
        "SELECT timestamptz '2020-01-01 00:00+00' AS t",
        "DROP TABLE IF EXISTS missing",
        "COMMIT",
        "BEGIN; SET application_name = 'x'",
        "ROLLBACK");
  }

  @Test
  void statementsOfOneMessageAreOneTransaction() throws IOException {
    queries(
        "INSERT INTO t VALUES (1); INSERT INTO t VALUES (NULL)",
        "TABLE t",
        "INSERT INTO t VALUES (2); COMMIT; INSERT INTO t VALUES (3); INSERT INTO t VALUES (NULL)",
        "TABLE t",
        "INSERT INTO t VALUES (4); BEGIN; INSERT INTO t VALUES (5)",
        "ROLLBACK",
        "TABLE t",
        "SELECT 1 AS a; SAVEPOINT s",
        "BEGIN; INSERT INTO t VALUES (NULL); ROLLBACK",
        "SELECT 1",
        "COMMIT");
  }

  @Test
  void statementsBetweenSyncsAreOneTransaction() throws IOException {
    same(
        run("INSERT INTO t VALUES (1)"),
        parse("", "INSERT INTO t VALUES (NULL)"),
        bind("", ""),
        execute("", 0),
        run("INSERT INTO t VALUES (2)"));
    same(run("INSERT INTO t VALUES (3)"), run("TABLE t"));
    same(run("BEGIN"), run("INSERT INTO t VALUES (4)"));
    same(bind("", "missing"));
    same(run("TABLE t"));
    same(run("COMMIT"), run("TABLE t"), run(""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM t WHERE b = $1 AND a > $2 LIMIT $3",
        "INSERT INTO t VALUES ($1, $2)",
        "UPDATE t SET b = $2 WHERE a = ANY ($1) RETURNING a",
        "SELECT $1 AS a",
        "SELECT $2::int AS a",
        "SELECT $1::date + 1 AS a",
        "EXPLAIN SELECT * FROM t WHERE a = $1",
        "SHOW timezone",
        "BEGIN",
        "DROP TABLE missing",
        "COPY t FROM STDIN",
        "COPY t TO STDOUT",
        "",
        "SELECT 1; SELECT 2",
        "SELEC",
        "SELECT nothing FROM t"
      })
  void describesAStatement(String sql) throws IOException {
    same(parse("s", sql), message('D', 'S', "s"));
  }

  @Test
  void portalsGiveSomeRowsAtATime() throws IOException {
    byte[] series = parse("s", "SELECT i FROM generate_series(1, 5000) t(i)");
    same(
        run("BEGIN"),
        series,
        bind("p", "s"),
        bind("q", "s"),
        message('D', 'P', "p"),
        execute("p", 2));
    same(
        execute("q", 3000),
        execute("p", 1),
        run("INSERT INTO t VALUES (1)"),
        execute("q", 2000),
        execute("q", 1),
        execute("q", 0));
    same(message('C', 'P', "q"), run("COMMIT"), execute("p", 1));
    same(bind("p", "s"), execute("p", 1));
    same(execute("p", 1));
    same(series);
    same(bind("p", "s"), bind("p", "s"));
    same(message('C', 'S', "s"), message('C', 'S', "s"), bind("", "s"));
  }

  @Test
  void aStatementKeepsItsResultType() throws IOException {
    same(parse("s", "SELECT * FROM t"));
    queries("ALTER TABLE t ADD c int");
    sluice.write(WireClient.bytes(bind("", "s"), execute("", 0), message('S')));
    assertThat(sluice.until('Z')).endsWith("E ERROR 0A000", "Z I");
    queries("DEALLOCATE ALL");
    same(bind("", "s"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      commentCharacter = '!',
      quoteCharacter = '`',
      textBlock =
          """
      boolean # t;f
      smallint # 0;-32768;32767
      integer # -2147483648;7
      bigint # 9223372036854775807;-1
      real # 1.5;-0;NaN;-Infinity;1e-40
      double precision # 0.1;1e300;NaN
      numeric # 0;0.000;1;10000;-12345.678;0.00001;0.00010;100000000.1;99999999999999999999999999999999999999;1e-30
      numeric(15,2) # 0;-0.05;1234567890123.45
      numeric(30,10) # 12345678901234567890.0123456789
      text # a;é😀;
      varchar(5) # abc
      char(4) # ab
      bytea # \\x;\\x00ff
      uuid # 123e4567-e89b-12d3-a456-426614174000
      json # {"a":  1}
      jsonb # {"b": [1, 2.50], "a": null}
      date # 2000-01-01;1969-12-31;0044-03-15 BC;infinity;-infinity
      time # 00:00;24:00;12:34:56.789
      timestamp(3) # 1999-12-31 23:59:59.999;infinity;-infinity
      timestamptz # 2024-02-29 12:00+05;1800-01-01
      interval # 1 year -2 days 03:04:05.6;0
      integer[] # {};{1,NULL,3}
      text[] # {a,"",NULL,"b c"}
      numeric[] # {1.50,0}
      timestamp[] # {2020-01-01,infinity}
      """)
  void valuesGoInAndOutAsTextAndBinary(String type, String values) throws IOException {
    same(parse("s", "SELECT $1::%s AS v".formatted(type)), message('D', 'S', "s"));
    same(message('B', "", "s", NONE, ONE, -1, NONE), execute("", 0));
    for (String value : values.split(";", -1)) {
      same(bind(NONE, value.getBytes(UTF_8), NONE), execute("", 0));
      String row =
          same(bind(NONE, value.getBytes(UTF_8), ONE), message('D', 'P', ""), execute("", 0))
              .get(2);
      byte[] binary =
          java.net.URLDecoder.decode(
                  row.substring(1).strip().replace("+", "%2b"), StandardCharsets.ISO_8859_1)
              .getBytes(StandardCharsets.ISO_8859_1);
      same(bind(ONE, binary, NONE), execute("", 0));
    }
  }

  @Test
  void badValuesAreRefused() throws IOException {
    same(parse("s", "SELECT $1::int AS v"));
    same(bind(NONE, "x".getBytes(UTF_8), NONE));
    same(bind(NONE, new byte[] {(byte) 0xFF}, NONE));
    same(bind(ONE, new byte[5], NONE));
    same(bind((short) 2, new byte[4], NONE));
    same(bind("", "s"));
    same(message('B', "", "s", NONE, ONE, 100));
    same(message('D', 'X', "s"));
  }

  @Test
  void copiesOut() throws IOException {
    queries(
        "INSERT INTO t VALUES (1, E'a\\tb\\\\c\\n\\r,\"\\b'), (2, NULL), (3, ''), (4, '\\N')",
        "COPY t TO STDOUT",
        "COPY t (b) TO STDOUT (HEADER, NULL 'nil')",
        "COPY t TO STDOUT (FORMAT csv, HEADER)",
        "COPY (SELECT a FROM t WHERE false) TO STDOUT CSV",
        "COPY t TO STDOUT DELIMITER ','");
    same(run("COPY t TO STDOUT"));
  }

  @Test
  void copiesIn() throws IOException {
    copyIn(
        "COPY t FROM STDIN",
        "1\ta\\tb\\\\\\n\\101\\x42\\q\n2\t\\",
        "N\n3\t\n4\t\\\\N\n5\t\"x\n\\.\n");
    copyIn(
        "COPY t FROM STDIN (FORMAT csv, HEADER)",
        "x,y\n6,\"a\nb\"\r\n".replace("\r", ""),
        "7,\n8,\"\"");
    copyIn("COPY t (a) FROM STDIN", "9\r\n10\r\n");
    copyIn("COPY t FROM STDIN");
    copyIn("COPY t FROM STDIN", "11\tx\nbad\ty\n");
    copyIn("COPY t FROM STDIN", "12\n");
    copyIn("COPY t FROM STDIN", "13\ta\\.b\n");
    copyIn("COPY t FROM STDIN CSV", "a,b\n");
    exchange('G', message('Q', "COPY t FROM STDIN"));
    exchange(
        'Z', message('d', (Object) "14\tx\n".getBytes(UTF_8)), message('f', "changed my mind"));
    exchange('G', run("COPY t FROM STDIN"), message('S'));
    same(message('d', (Object) "15\tx\n".getBytes(UTF_8)), message('c'));
    queries("TABLE t");
  }

  private void copyIn(String sql, String... parts) throws IOException {
    exchange('G', message('Q', sql));
    List<Object> messages = new ArrayList<>();
    for (String part : parts) {
      messages.add(message('d', (Object) part.getBytes(UTF_8)));
    }
    exchange('Z', WireClient.bytes(messages.toArray()), message('c'));
  }

  private void queries(String... texts) throws IOException {
    for (String text : texts) {
      exchange('Z', message('Q', text));
    }
  }

  private List<String> same(Object... messages) throws IOException {
    return exchange('Z', WireClient.bytes(messages), message('S'));
  }

  private List<String> exchange(char last, Object... messages) throws IOException {
    byte[] bytes = WireClient.bytes(messages);
    sluice.write(bytes);
    oracle.write(bytes);
    List<String> expected = oracle.until(last);
    assertThat(sluice.until(last))
        .as(new String(bytes, UTF_8).replaceAll("\\p{Cntrl}+", " "))
        .isEqualTo(expected);
    return expected;
  }

  private static byte[] message(char type, Object... parts) throws IOException {
    return WireClient.message(type, parts);
  }

  private static byte[] run(String sql) throws IOException {
    return WireClient.bytes(parse("", sql), bind("", ""), message('D', 'P', ""), execute("", 0));
  }

  private static byte[] parse(String name, String sql) throws IOException {
    return message('P', name, sql, NONE);
  }

  private static byte[] bind(String portal, String statement) throws IOException {
    return message('B', portal, statement, NONE, NONE, NONE);
  }

  private static byte[] bind(short format, byte[] value, short resultFormat) throws IOException {
    return message('B', "", "s", ONE, format, ONE, value.length, value, ONE, resultFormat);
  }

  private static byte[] execute(String portal, int maxRows) throws IOException {
    return message('E', portal, maxRows);
  }

  @Test
  void copiesInAndOutInBinary() throws Exception {
    queries(
        "DROP TABLE t",
        "CREATE TABLE t (a int, b text, c numeric(5, 2), d float8, e timestamptz, f bytea, g varchar(2)[], h interval, i char(3), j jsonb)");
    String values =
        """
    VALUES (1, E'a\\tb\\\\N\\n\\r', 1.239, 0.1::float8 / 3, timestamptz '1890-01-01 00:00:00.000001+00', '\\x00ff0a'::bytea,
        '{é,NULL,"\\\\"}'::varchar[], interval '-1 mon 2 days -3 s', 'x'::char(1), '{"k": [1.50]}'::jsonb),
      (NULL, '', NULL, '-0', 'infinity', '', '{}', NULL, NULL, 'null'), (3, '\\.', 0.000, 'NaN', NULL, NULL, NULL, '0', '', NULL)""";
    queries(
        "SET TIME ZONE 'Europe/Amsterdam'",
        "COPY t TO STDOUT BINARY",
        "COPY (%s) TO STDOUT (FORMAT binary)".formatted(values));
    byte[] rows = copiedOut("COPY (%s) TO STDOUT BINARY".formatted(values));
    for (int pieceBytes : List.of(rows.length, 1)) {
      copyIn("COPY t FROM STDIN BINARY", rows, pieceBytes);
    }
    for (int length : List.of(5, 19, 23, rows.length - 2, rows.length + 1)) {
      copyIn("COPY t FROM STDIN (FORMAT binary)", Arrays.copyOf(rows, length), 100);
    }
    copyIn("COPY t (a) FROM STDIN BINARY", rows, 100);
    queries(
        "COPY t TO STDOUT BINARY",
        "COPY t TO STDOUT (FORMAT binary, DELIMITER ',')",
        "COPY t TO STDOUT (FORMAT binary, HEADER)",
        "DELETE FROM t");
    copyIn(
        "COPY t (b) FROM STDIN BINARY",
        copiedOut("COPY (VALUES (''), (NULL), ('\\.')) TO STDOUT BINARY"),
        100);
    same(run("COPY t (b) TO STDOUT BINARY"));
  }

  private void copyIn(String sql, byte[] data, int pieceBytes) throws IOException {
    exchange('G', message('Q', sql));
    List<Object> messages = new ArrayList<>();
    for (int start = 0; start < data.length; start += pieceBytes) {
      messages.add(
          message(
              'd',
              (Object) Arrays.copyOfRange(data, start, Math.min(start + pieceBytes, data.length))));
    }
    exchange('Z', WireClient.bytes(messages.toArray()), message('c'));
  }

  private static byte[] copiedOut(String sql) throws IOException, SQLException {
    try (var connection =
        DriverManager.getConnection(
            "jdbc:postgresql://127.0.0.1:%d/postgres".formatted(postgres.port()),
            "postgres",
            postgres.password())) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      connection.unwrap(org.postgresql.PGConnection.class).getCopyAPI().copyOut(sql, out);
      return out.toByteArray();
    }
  }

  /// Between fetches the server encodes rows ahead, which no client may notice.
  @Test
  void fetchesOfChangingSizesGetEachRowOnce() throws IOException {
    byte[] series =
        parse("s", "SELECT i, repeat('x', i % 700) FROM generate_series(1, 30000) t(i)");
    same(run("BEGIN"), series, bind("p", "s"), bind("q", "s"));
    Random random = new Random(1);
    for (int fetch = 0; fetch < 60; fetch++) {
      same(execute(random.nextInt(4) == 0 ? "q" : "p", 1 << random.nextInt(14)));
    }
    same(execute("p", 0), execute("q", 0), run("COMMIT"));
  }
}
