package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What PostgreSQL has and Sluice lacks is refused by name, and not taken for a mistake.
class MissingExpressionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          current_time(2); current_time
          time with time zone '10:00+01'; time with time zone
          time '10:00' AT TIME ZONE 'UTC'; time with time zone
          '{}'::jsonb @? '$.a'; operator @?
          ARRAY['1'::jsonb] = '{1}'; jsonb[]
          timestamp 'infinity' - timestamp '2024-01-01'; infinite interval
          extract(year FROM date 'infinity'); Infinity
          (SELECT count(b) FROM (SELECT 1) a FULL JOIN (SELECT 2) b ON true); FULL JOIN
          B'101'; bit string
          ARRAY[[1]]; more than one dimension
          ARRAY[ARRAY[1]]; more than one dimension
          (ARRAY[1])[1][1]; more than one dimension
          array_agg(ARRAY[1]); more than one dimension
          ROW(1, 2); row as a value
          ((1, 2), 3) = ((1, 2), 3); row as a value
          (ROW(1)).f1; field selection
          '1' IS NOT JSON; IS JSON
          'a' COLLATE "en-x-icu"; collation "en-x-icu"
          upper('é' COLLATE "C"); upper under the collation "C"
          'a'::bytea LIKE 'a'; LIKE for bytea
          concat(VARIADIC ARRAY['a']); VARIADIC
          json_serialize('1' RETURNING text); JSON_SERIALIZE
          xmlelement(name a); XMLELEMENT
          'a' @@ 'b'; operator @@
          int4range(1, 2); int4range
          (random() * interval '1 day')::interval(0); precision
          """)
  void isRefusedByName(String expression, String feature) {
    try (TestDatabase db = new TestDatabase(Topology.ONE_NODE)) {
      SluiceException.Report report = db.failure("SELECT " + expression);
      assertThat(report.state()).as(report.message()).isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
      assertThat(report.message()).contains(feature);
    }
  }
}
