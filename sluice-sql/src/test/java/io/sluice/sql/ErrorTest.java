package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// In each statement, `»` marks the place of the error.
class ErrorTest {
  private final Fixture fixture = Fixture.withTables();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          42601; SELECT i FROM t WHERE»
          42601; »SELEC 1
          42601; SELECT 1 < 2 »< 3
          42601; SELECT »'open
          42601; SELECT 1 »/* open
          42601; SELECT »12abc
          42601; SELECT »*
          42601; SELECT i FROM t ORDER BY »'x'
          42601; SELECT 1, 2 UNION »SELECT 1
          42601; VALUES (1), (»1, 2)
          42601; SELECT »(SELECT 1, 2)
          42601; INSERT INTO u VALUES (1, 2, 'x', »4)
          42601; INSERT INTO u (i, »note) VALUES (1)
          42703; SELECT »nope FROM t
          42703; SELECT »t.nope FROM t
          42703; SELECT * FROM t JOIN u USING (»j)
          42703; SELECT * FROM t, (SELECT »j) x
          42703; INSERT INTO u (»nope) VALUES (1)
          42702; SELECT »i FROM t, u
          42702; SELECT i AS x, j AS x FROM t ORDER BY »x
          42701; CREATE TABLE x (a int, »a int)
          42701; CREATE TABLE x AS SELECT i, »i FROM t
          42P01; SELECT * FROM »nope
          42P01; SELECT »t.i FROM t AS x
          42P01; SELECT * FROM t, u JOIN u v ON »t.j = 1
          42P01; WITH a AS (SELECT * FROM »a) SELECT 1
          42P02; SELECT »$1
          42P07; CREATE TABLE »t (a int)
          3F000; CREATE TABLE »other.x (a int)
          42712; SELECT 1 FROM t, »t
          42712; WITH a AS (SELECT 1), »a AS (SELECT 2) SELECT 1
          42P10; SELECT i FROM t ORDER BY »2
          42P10; SELECT DISTINCT i FROM t ORDER BY »j
          42P10; SELECT * FROM u x(a, b, c, »d)
          42803; SELECT i, »j FROM t GROUP BY i
          42803; SELECT »i FROM t GROUP BY i + 1
          42803; SELECT count(*) FROM t ORDER BY »i
          42803; SELECT »* FROM u GROUP BY i
          42803; SELECT (SELECT »j FROM u) FROM t GROUP BY i
          42803; SELECT i FROM t WHERE »count(*) > 1
          42803; SELECT sum(»count(*)) FROM t
          42803; SELECT »count(*) FROM t GROUP BY 1
          42P20; SELECT i FROM t WHERE »row_number() OVER () = 1
          42809; SELECT »lower(DISTINCT s) FROM t
          42804; SELECT i FROM t WHERE »i
          42804; SELECT coalesce(i, »s) FROM t
          42804; INSERT INTO u (i) SELECT »s FROM t
          42846; SELECT d»::integer FROM t
          42883; SELECT s »= i FROM t
          42883; SELECT i »|| j FROM t
          42883; SELECT »lower(i) FROM t
          42883; SELECT »nope(1)
          42725; SELECT '1' »+ '2'
          42704; SELECT 1::»nope
          22P02; SELECT i FROM t WHERE i = »'x'
          22008; SELECT date »'2023-02-29'
          22001; INSERT INTO t (v) VALUES (»'too long')
          22021; SELECT »E'\\xff'
          22023; SELECT * FROM generate_series(1, 2, »0)
          2201W; SELECT 1 LIMIT »-1
          2201X; SELECT 1 OFFSET »-1
          58P01; SELECT * FROM »'missing.csv'
          0A000; »REINDEX TABLE t
          0A000; CREATE INDEX ON t (i) »WHERE i > 0
          0A000; CREATE INDEX x ON t (»abs(i))
          0A000; CREATE TABLE x (a int »REFERENCES t)
          0A000; CREATE TABLE x (a »xml)
          0A000; SELECT »to_char(d, 'YYYY') FROM t
          0A000; SELECT s »@@ s FROM t
          0A000; SELECT * FROM »pg_catalog.pg_largeobject
          0A000; SELECT * FROM (WITH »w AS (INSERT INTO u VALUES (1)) SELECT 1) x
          42601; INSERT INTO u VALUES (1) »ON CONFLICT DO UPDATE SET a = 1
          0A000; COPY t FROM »PROGRAM 'x'
          0A000; SELECT * FROM »json_populate_record(NULL) x(a int)
          """)
  void hasCodeAndPlace(String code, String marked) {
    SluiceException.Report report = fixture.error(marked.replace("»", ""));
    assertThat(report.state().code()).as(report.message()).isEqualTo(code);
    assertThat(report.offset()).as(report.message()).isEqualTo(marked.indexOf('»'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT amont FROM u; amount
          SELECT * FROM u AS sales WHERE sale.i = 1; sales
          WITH totals AS (SELECT 1) SELECT * FROM total; totals
          SELECT lowr(note) FROM u; lower
          SELECT 1::integr; integer
          SELECT * FROM read_parqet(1); read_parquet
          SELECT total FROM (SELECT 1 AS "Total") x; Total
          """)
  void suggestsTheNearestName(String sql, String name) {
    assertThat(fixture.error(sql).hint()).startsWith("Did you mean \"" + name + "\"?");
  }
}
