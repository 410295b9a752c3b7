package io.sluice.engine;

import static io.sluice.engine.ExchangeScenarios.ROWS;
import static io.sluice.engine.ExchangeScenarios.U;
import static io.sluice.engine.ExchangeScenarios.all;
import static io.sluice.engine.TestDatabase.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.engine.TestDatabase.Analysis;
import io.sluice.engine.TestDatabase.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/// Clients that pause or leave, and readers that lag.
@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES", "THREE_NODES_ENCODED"})
class BackPressureScenariosTest {
  private final TestDatabase db;
  @TempDir Path folder;

  BackPressureScenariosTest(Topology topology) {
    db = ExchangeScenarios.withTables(topology);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void scenario10FetchedALittleAtATime() {
    db.run("SET result_buffer = '16kB'");
    assertThat(db.analyze(U + "SELECT i FROM t").modes()).containsExactly("BATCH");
    try (Result result = db.session.execute(U + "SELECT i FROM t")) {
      long expected = 0;
      for (Chunk chunk = result.next(); chunk != null; chunk = result.next()) {
        long[] values = Arrays.copyOf(((LongVector) chunk.column(0)).values(), chunk.rowCount());
        assertSame(values, LongStream.range(expected, expected + values.length));
        expected += values.length;
        LockSupport.parkNanos(100_000);
      }
      assertThat(expected).isEqualTo(ROWS);
    }
  }

  @Test
  void scenario11AbandonedAfterOneFetch() {
    db.run("SET result_buffer = '16kB'");
    long before = db.usedBytes();
    try (Result result = db.session.execute(U + "SELECT i FROM t")) {
      assertThat(((LongVector) result.next().column(0)).values()[0]).isZero();
    }
    assertThat(db.usedBytes()).isEqualTo(before);
    assertSame(db.longs(U + "SELECT i FROM t"), all());
  }

  @Test
  void scenario26PausedClientStopsProducersWithoutSpooling() throws InterruptedException {
    // With no room for temporary files, spooling anything would fail the statement.
    db.run("SET result_buffer = '1MB'; SET exchange_buffer = '1MB'; SET temp_file_limit = 0");
    long before = db.usedBytes();
    String endless =
        "WITH t AS MATERIALIZED (SELECT i FROM l UNION ALL SELECT i FROM generate_series(600000, 100000000000) AS s(i)) SELECT i FROM t";
    try (Result result = db.session.execute(endless)) {
      long rows = result.next().rowCount();
      awaitNoRunningTask();
      assertThat(db.usedBytes() - before).isLessThan(16 << 20);
      assertThat(((LongVector) result.next().column(0)).values()[0]).isEqualTo(rows);
    }
  }

  private static void awaitNoRunningTask() throws InterruptedException {
    for (int quietRounds = 0, round = 0; quietRounds < 10; round++) {
      assertThat(round).as("the producers never stopped").isLessThan(3000);
      Thread.sleep(10);
      boolean isRunning =
          Thread.getAllStackTraces().keySet().stream()
              .anyMatch(
                  thread ->
                      thread.getName().startsWith("sluice-task")
                          && thread.getState() == Thread.State.RUNNABLE);
      quietRounds = isRunning ? 0 : quietRounds + 1;
    }
  }

  @Test
  void scenario27WideStringsTenTimesMemoryWithALaggingReader() {
    db.run("DROP TABLE l, r; SET memory_limit = '48MB'; SET exchange_buffer = '1MB'");
    // 2,400,000 rows of about 200 bytes. The second branch cannot read until the first has read
    // them all.
    String query =
        """
        WITH t AS MATERIALIZED (
          SELECT repeat('x', 194) || i AS s FROM generate_series(0::bigint, 1199999) AS g(i)
          UNION ALL SELECT repeat('x', 194) || i FROM generate_series(1200000::bigint, 2399999) AS g(i))
        SELECT substr(s, 195)::bigint FROM t UNION ALL SELECT substr(s, 195)::bigint + 2400000 FROM t LIMIT 4800000\
        """;
    assertSame(db.longs(query), LongStream.range(0, 4_800_000));
    Analysis analysis = db.analyze(query);
    assertThat(analysis.modes()).containsExactly("BATCH", "BATCH");
    long chunkBytes = 600 << 10;
    assertThat(analysis.total("Peak Bytes")).isLessThanOrEqualTo((2 << 20) + 4 * chunkBytes);
    assertThat(analysis.total("Spooled Bytes")).isGreaterThan(9 * (48L << 20));
  }

  @Test
  void scenario28FullSpoolGivesOneErrorAndLeavesNothing() throws IOException {
    db.run(
        "SET exchange_buffer = '64kB'; SET temp_file_limit = '1MB'; SET temp_directory = '%s'"
            .formatted(folder));
    long before = db.usedBytes();
    String statement =
        "CREATE TABLE out AS " + U + "SELECT i, (SELECT count(*) FROM t) AS n FROM t";
    assertThat(db.failure(statement).state()).isEqualTo(SqlState.CONFIGURATION_LIMIT_EXCEEDED);
    assertThat(folder).isEmptyDirectory();
    assertThat(db.usedBytes()).isEqualTo(before);
    assertThat(db.failure("TABLE out").state()).isEqualTo(SqlState.UNDEFINED_TABLE);

    Path gone = Files.createDirectory(folder.resolve("gone"));
    db.run("RESET temp_file_limit; SET temp_directory = '%s'".formatted(gone));
    Files.delete(gone);
    assertThat(db.failure(statement).state()).isEqualTo(SqlState.UNDEFINED_FILE);
  }
}
