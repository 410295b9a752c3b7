package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// On eight nodes, a join whose estimates are far off sends little more than the best plan does.
class AdaptiveStreamsTest {
  private static TestDatabase db;

  @BeforeAll
  static void load() {
    db = new TestDatabase(new Database(8, (direct, _) -> direct));
    db.run(
        """
        CREATE TABLE big DISTRIBUTE BY HASH (id) AS
        SELECT i AS id, i * 7 % 300000 AS k, i % 2000 AS few FROM generate_series(1, 300000) g(i);
        CREATE TABLE other AS SELECT i AS k, i * 3 AS v FROM generate_series(1, 200000) g(i);
        CREATE TABLE small AS SELECT i AS k, i * 3 AS v FROM generate_series(0, 1999) g(i)\
        """);
  }

  @AfterAll
  static void close() {
    db.close();
  }

  @BeforeEach
  void reset() {
    db.run("RESET enable_adaptive_stream; RESET broadcast_limit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rows(o *0.001) | big b JOIN other o ON b.k = o.k      | BROADCAST -> REDISTRIBUTE
          rows(b *0.001) | big b JOIN other o ON b.k = o.k      | BROADCAST -> REDISTRIBUTE
          rows(o *0.001) | big b LEFT JOIN other o ON b.k = o.k | BROADCAST -> REDISTRIBUTE
          rows(o *100)   | big b JOIN small o ON b.few = o.k    | REDISTRIBUTE -> BROADCAST
          rows(o *1000)  | big b JOIN small o ON b.few = o.k    | REDISTRIBUTE -> BROADCAST
          rows(o *1000)  | big b LEFT JOIN small o ON b.few = o.k | REDISTRIBUTE -> BROADCAST
          rows(b *1000)  | big b JOIN other o ON b.k = o.k      | BROADCAST -> REDISTRIBUTE
          """)
  void recoversFromAWrongEstimate(String hint, String join, String change) {
    // With a filter, the size of a table is no longer known beforehand.
    for (String filter : List.of("", " AND o.v <> 5 WHERE b.id <> 5")) {
      String query = " count(*), sum(b.id + v) FROM " + join + filter;
      String misled = "SELECT /*+ " + hint + " */" + query;
      double best = JoinProfile.of(db, "SELECT" + query).bytesSent();

      JoinProfile adapted = JoinProfile.of(db, misled);
      assertThat(adapted.values("Adaptive")).as(adapted.json()).contains(change);
      assertThat((double) adapted.bytesSent()).as(adapted.json()).isLessThan(1.2 * best);
      List<String> answer = db.rows(misled);

      db.run("SET enable_adaptive_stream = off");
      assertThat((double) JoinProfile.of(db, misled).bytesSent()).isGreaterThan(1.5 * best);
      assertThat(db.rows(misled)).isEqualTo(answer);
      db.run("RESET enable_adaptive_stream");
    }
  }

  @Test
  void keepsAHintedStream() {
    JoinProfile profile =
        JoinProfile.of(
            db,
            "SELECT /*+ broadcast(o) */ sum(b.id + v) FROM big b JOIN other o ON b.k = o.k AND v <> 5");

    assertThat(profile.values("Adaptive")).isEmpty();
    assertThat(profile.streamTypes()).contains("BROADCAST");
  }

  @Test
  void broadcastsNothingBeyondTheLimit() {
    db.run("SET broadcast_limit = '8kB'");
    JoinProfile profile =
        JoinProfile.of(
            db,
            "SELECT /*+ rows(o #1) */ sum(b.id + v) FROM big b JOIN small o ON few = o.k AND v <> 5");

    assertThat(profile.values("Adaptive")).contains("BROADCAST -> REDISTRIBUTE");
  }

  @Test
  void keepsThePlacementThatALaterOperatorReliesOn() {
    String query =
        """
        SELECT count(*), sum(n) FROM (
          SELECT /*+ rows(o #10) */ id, count(id + v) AS n FROM big JOIN other o ON few = o.k / 2 GROUP BY id) g\
        """;

    assertThat(JoinProfile.of(db, query).values("Adaptive")).contains("BROADCAST -> REDISTRIBUTE");
    // Each row of big has two partners, except that key 0 has one.
    assertThat(db.rows(query)).containsExactly("300000|" + (600_000 - 150));
  }
}
