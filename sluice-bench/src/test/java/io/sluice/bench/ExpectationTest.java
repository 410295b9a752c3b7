package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// The comparison accepts what SQL allows, and nothing else.
class ExpectationTest {
  private static final String RANKED =
      "SELECT * FROM (VALUES (3, 'a'), (2, 'b'), (2, 'c'), (2, 'd'), (1, 'e')) t(k, v)";

  @AutoClose
  private final Engine duckDb = new JdbcEngine(Contender.DUCKDB_MEMORY, 1, Path.of("target"));

  @Test
  void aLimitTakesAnyRowsOfATie() {
    String query = RANKED + " ORDER BY k DESC LIMIT 3";

    assertThat(accepts(query, "(3, 'a'), (2, 'd'), (2, 'b')")).isTrue();
    assertThat(accepts(query, "(3, 'a'), (2, 'd'), (2, 'd')")).isFalse();
    assertThat(accepts(query, "(3, 'a'), (2, 'd'), (2, 'x')")).isFalse();
    assertThat(accepts(query, "(2, 'd'), (3, 'a'), (2, 'b')")).isFalse();
    assertThat(accepts(query, "(3, 'a'), (2, 'd')")).isFalse();
  }

  @Test
  void rowsWithoutOrderByComeInAnyOrder() {
    assertThat(accepts("VALUES (1), (NULL)", "(NULL), (1)")).isTrue();
    assertThat(accepts("VALUES (1), (NULL)", "(0), (1)")).isFalse();
  }

  @Test
  void onlyFloatingPointHasATolerance() {
    assertThat(accepts("SELECT 2::hugeint", "(2.00)")).isTrue();
    assertThat(accepts("SELECT 1.000000000001", "(1.000000000002)")).isFalse();
    assertThat(accepts("SELECT 1.000000000001::double", "(1.000000000002)")).isTrue();
    assertThat(accepts("SELECT 1.00001::double", "(1.00002)")).isFalse();
  }

  @Test
  void anOrderedDigestSeesASwap() {
    var expected = new Expectation(duckDb, Step.orderedDigest("VALUES (1), (2)"));

    assertThat(expected.difference(duckDb.run(Step.orderedDigest("VALUES (1), (2)")))).isEmpty();
    assertThat(expected.difference(duckDb.run(Step.orderedDigest("VALUES (2), (1)")))).isPresent();
  }

  private boolean accepts(String query, String values) {
    return new Expectation(duckDb, Step.of(query))
        .difference(duckDb.run(Step.of("VALUES " + values)))
        .isEmpty();
  }
}
