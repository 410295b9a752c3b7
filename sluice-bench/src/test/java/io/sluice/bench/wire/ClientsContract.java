package io.sluice.bench.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.bench.Postgres;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What psql, pgbench, PostgreSQL's JDBC driver and node-postgres see of a server. Most is compared
/// with what they see of PostgreSQL, on the same schema. A subclass says which server.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ClientsContract {
  private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
  private static final Path FILES = ROOT.resolve("sluice-bench/src/test/clients");

  private Postgres postgres;
  private Endpoint oracle;
  private Endpoint sluice;

  /// Starts a server with an empty database, which the subclass stops after all tests.
  protected abstract Endpoint start() throws Exception;

  @BeforeAll
  void createSchema(@TempDir Path scratch) throws Exception {
    postgres = new Postgres(scratch);
    try (Connection admin = postgres.newDatabase();
        Statement statement = admin.createStatement()) {
      statement.execute(
          "CREATE USER sluice SUPERUSER CREATEROLE PASSWORD '" + postgres.password() + "'");
      statement.execute("CREATE DATABASE sluice OWNER sluice");
    }
    oracle = new Endpoint(postgres.port(), postgres.password());
    psql(oracle, "--command=ALTER SCHEMA public OWNER TO sluice");
    sluice = start();
    for (Endpoint each : List.of(oracle, sluice)) {
      psql(each, "--file=" + FILES.resolve("schema.sql"));
    }
  }

  @AfterAll
  void stopPostgres() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\\d",
        "\\d items",
        "\\d+ items",
        "\\d+ kinds",
        "\\d+ shop.*",
        "\\d stocked",
        "\\d+ stocked",
        "\\d items_*",
        "\\dt",
        "\\dt shop.*",
        "\\dv",
        "\\dv+",
        "\\di",
        "\\di shop.*",
        "\\ds",
        "\\ds shop.*",
        "\\dn",
        "\\dn+ shop",
        "\\df",
        "\\df shop.*",
        "\\df+ bump",
        "\\df bump numeric",
        "\\df sha256",
        "\\sf shop.pairs",
        "\\sv stocked",
        "\\du ann|clerks|sluice",
        "\\du+ ann",
        "\\l sluice",
        "\\dT",
        "\\dm",
        "\\dx none"
      })
  void psqlDescribes(String command) throws Exception {
    // PostgreSQL's functions are unsafe in parallel unless they say otherwise.
    assertThat(psql(sluice, "--command=" + command))
        .isEqualTo(psql(oracle, "--command=" + command).replace("|unsafe|", "|safe|"));
  }

  /// Sizes and the kinds of privilege are Sluice's own, so only the rest of these is known.
  @Test
  void psqlShowsSizesAndGrants() throws Exception {
    assertThat(psql(sluice, "--command=\\dt+ items"))
        .containsPattern("public\\|items\\|table\\|sluice\\|permanent\\|[1-9]\\d* (bytes|kB)");
    assertThat(psql(sluice, "--command=\\l+")).containsPattern("\\|[1-9]\\d* \\w+\\|pg_default");
    assertThat(psql(sluice, "--command=\\dp items")).contains("sluice=arwdD/sluice\nann=ar/sluice");
    assertThat(psql(sluice, "--command=\\drg")).contains("ann|clerks|INHERIT|sluice");
    assertThat(psql(sluice, "--command=\\dconfig application_name"))
        .contains("application_name|psql");
  }

  @Test
  void theDriverDescribesTheSchema() throws SQLException {
    try (Connection expected = oracle.jdbc();
        Connection actual = sluice.jdbc()) {
      assertThat(DriverView.ofSchema(actual)).isEqualTo(DriverView.ofSchema(expected));
    }
  }

  @Test
  void theDriverDescribesResults() throws SQLException {
    try (Connection expected = oracle.jdbc();
        Connection actual = sluice.jdbc()) {
      assertThat(DriverView.ofResults(actual)).isEqualTo(DriverView.ofResults(expected));
    }
  }

  @Test
  void pgbenchLoadsAndRuns() throws Exception {
    try {
      pgbench("--initialize");
      for (String mode : List.of("simple", "extended", "prepared")) {
        assertThat(
                pgbench(
                    "--no-vacuum",
                    "--protocol=" + mode,
                    "--client=3",
                    "--transactions=10",
                    "--file=" + FILES.resolve("transfer.sql")))
            .contains("actually processed: 30/30");
      }
      assertThat(pgbench("--no-vacuum", "--client=2", "--transactions=5", "--max-tries=100"))
          .contains("actually processed: 10/10");
      assertThat(
              psql(
                  sluice,
                  "--tuples-only",
                  "--command=SELECT (SELECT count(*) FROM pgbench_accounts), count(*), sum(delta) = (SELECT sum(abalance) FROM pgbench_accounts) FROM pgbench_history"))
          .isEqualTo("100000|100|t\n");
    } finally {
      pgbench("--initialize", "--init-steps=d");
    }
  }

  @Test
  void nodePostgresSeesTheSame() throws Exception {
    Process finder =
        new ProcessBuilder(ROOT.resolve("scripts/node-postgres").toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    Map<String, String> modules =
        Map.of(
            "NODE_PATH",
            new String(finder.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip());
    assumeTrue(finder.waitFor() == 0, "node-postgres is not installed");
    List<String> command = List.of("node", FILES.resolve("node-postgres.js").toString());
    assertThat(sluice.run(modules, command)).isEqualTo(oracle.run(modules, command));
  }

  private String psql(Endpoint server, String... arguments)
      throws IOException, InterruptedException {
    return run(
        server,
        "psql",
        Stream.concat(
            Stream.of(
                "--no-psqlrc", "--no-align", "--set=ON_ERROR_STOP=on", "--set=HIDE_TABLEAM=on"),
            Stream.of(arguments)));
  }

  private String pgbench(String... arguments) throws IOException, InterruptedException {
    return run(sluice, "pgbench", Stream.of(arguments));
  }

  private String run(Endpoint server, String program, Stream<String> arguments)
      throws IOException, InterruptedException {
    return server.run(
        Map.of(),
        Stream.concat(Stream.of(postgres.program(program).toString()), arguments).toList());
  }
}
