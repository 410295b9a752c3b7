package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import java.math.BigDecimal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Grouping, types and names are PostgreSQL's, but for the fixed precision of numeric literals.
class ExpressionTest {
  private final Fixture fixture = Fixture.withTables();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          i + j * i; i + (j * i)
          i - j - i; (i - j) - i
          i*-j; i * (-j)
          -f ^ 2; (-f) ^ 2
          f ^ 2 ^ 3; (f ^ 2) ^ 3
          s || i + j; s || (i + j)
          -s::int; -(s::int)
          NOT i = j AND ok OR ok; ((NOT (i = j)) AND ok) OR ok
          ok OR ok AND i > 1; ok OR (ok AND (i > 1))
          ok = NOT ok; ok = (NOT ok)
          i = j IS NULL; (i = j) IS NULL
          NOT ok IS TRUE; NOT (ok IS TRUE)
          ok = i BETWEEN 1 AND 2; ok = (i BETWEEN 1 AND 2)
          i BETWEEN 1 AND j + 2 AND ok; (i >= 1 AND i <= j + 2) AND ok
          s LIKE s || 'x'; s ~~ (s || 'x')
          s NOT ILIKE 'a' ESCAPE '!'; NOT (s ~~* like_escape('a', '!'))
          i != j; i <> j
          i<-1; i < (-1)
          i+/* a /* nested */ comment */j; i + j
          i NOTNULL; NOT (i IS NULL)
          CAST(i AS double precision); i::float8
          date('2020-01-31'); '2020-01-31'::date
          interval '3' month; '3 months'::interval
          timestamp with time zone '2020-01-31'; '2020-01-31'::timestamptz
          numeric(4,1) '2.25'; '2.3'::numeric(4,1)
          extract(YEAR FROM d); pg_catalog.extract('year', d)
          substring(s FROM 2 FOR 3); substring(s, 2, 3)
          substring(s FOR 3); substring(s, 1, 3)
          position('a' IN s); strpos(s, 'a')
          trim(s); btrim(s)
          trim(LEADING 'x' FROM s); ltrim(s, 'x')
          current_timestamp; now()
          CASE i WHEN 1 THEN 2 END; CASE WHEN i = 1 THEN 2 ELSE NULL END
          nullif(i, j); CASE WHEN i = j THEN NULL ELSE i END
          public.t.i + T.J; i + j
          0x1F + 1_000 + 0b11; 31 + 1000 + 3
          f > 1e300; f > '1e300'::float8
          """)
  void meansTheSameAs(String written, String spelledOut) {
    assertThat(fixture.expr(written)).isEqualTo(fixture.expr(spelledOut));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          -2147483648; integer; ?column?
          2147483648; bigint; ?column?
          9223372036854775808; numeric(19,0); ?column?
          0.050; numeric(3,3); ?column?
          1e3; numeric(4,0); ?column?
          0::numeric; numeric; numeric
          NULL; text; ?column?
          h + i; integer; ?column?
          i + n; numeric; ?column?
          r * 2; double precision; ?column?
          r * r; real; ?column?
          i + '1'; integer; ?column?
          i || 'x'; text; ?column?
          round(i); double precision; round
          round(i, 1); numeric; round
          date_trunc('month', d); timestamp with time zone; date_trunc
          coalesce(i, b, NULL); bigint; coalesce
          coalesce(n, 0.125); numeric(11,3); coalesce
          coalesce(v, 'longer than five'); character varying; coalesce
          greatest(i, f); double precision; greatest
          nullif(i, 0.0); numeric(10,0); nullif
          nullif(c, s); text; nullif
          CASE WHEN ok THEN d ELSE ts END; timestamp without time zone; ts
          CASE WHEN ok THEN 1 END; integer; case
          i::text::char; character(1); i
          '1'::int; integer; int4
          1::float(10); real; float4
          date '2020-01-01'; date; date
          position('a' IN s); integer; position
          trim(s); text; btrim
          current_timestamp; timestamp with time zone; current_timestamp
          (SELECT amount AS x FROM u); bigint; x
          EXISTS (SELECT 1); boolean; exists
          i value; integer; value
          i AS from; integer; from
          i "Two Words"; integer; Two Words
          """)
  void hasTypeAndName(String expression, String type, String name) {
    Plan.Output output = (Plan.Output) fixture.plan("SELECT " + expression + " FROM t");
    assertThat(output.output().getFirst().type()).hasToString(type);
    assertThat(output.names()).containsExactly(name);
  }

  /// The third field says whether the column keeps its own type.
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          n; 24; true
          n; 0.5; true
          n; decimal '0.06'; true
          i; 12.0; true
          i; 6.5; false
          b; 1 + 2; true
          r; 1.5; true
          r; 0.1; false
          c; 'ab '; true
          d; '2020-01-01'; true
          d; timestamp '2020-01-01 00:00'; true
          d; timestamp '2020-01-01 00:01'; false
          """)
  void aConstantTakesTheColumnsTypeWhereThatHoldsIt(String column, String constant, boolean holds) {
    Expr ref = fixture.expr(column);
    Expr.Compare forward = (Expr.Compare) fixture.expr(column + " < " + constant);
    assertThat(forward.left().equals(ref)).isEqualTo(holds);
    assertThat(forward.right().type().equals(ref.type())).isEqualTo(holds);
    assertThat(fixture.expr(constant + " > " + column))
        .isEqualTo(new Expr.Compare(Comparison.GREATER, forward.right(), forward.left()));
  }

  @Test
  void aConstantOutOfTheColumnsRangeKeepsItsValue() {
    assertThat(((Expr.Compare) fixture.expr("h < 100000")).right())
        .isEqualTo(new Expr.Literal(SqlType.INTEGER, 100000L));
    assertThat(((Expr.Compare) fixture.expr("n <> 0.0051")).right())
        .isEqualTo(new Expr.Literal(SqlType.numeric(4, 4), new BigDecimal("0.0051")));
  }

  @Test
  void decodesStrings() {
    Map.of(
            "'it''s'", "it's",
            "'a\\n'", "a\\n",
            "'one'\n  'two'", "onetwo",
            "E'a\\n\\'''\\\\'", "a\n''\\",
            "E'\\x41\\101\\xc3\\xa9\\U0001F600'", "AAé😀",
            "$$it's$$", "it's",
            "$x$ $$ $x$", " $$ ",
            "'日本語'", "日本語")
        .forEach(
            (sql, value) ->
                assertThat(fixture.expr(sql)).isEqualTo(new Expr.Literal(SqlType.TEXT, value)));
  }

  @Test
  void parametersAreLiterals() {
    Expr.Literal one = new Expr.Literal(SqlType.INTEGER, 1L);
    Expr.Literal day = new Expr.Literal(SqlType.UNKNOWN, "2020-01-01");
    Expr expected = fixture.expr("i = 1 AND d > date '2020-01-01'");
    assertThat(fixture.expr("i=? AND d>?", one, day)).isEqualTo(expected);
    assertThat(fixture.expr("i = $2 AND d > $1", day, one)).isEqualTo(expected);
    assertThat(Sql.parameterCount("SELECT ?, '?', ? -- ?")).isEqualTo(2);
    assertThat(Sql.parameterCount("SELECT $3, $$ $9 $$, $1")).isEqualTo(3);
  }
}
