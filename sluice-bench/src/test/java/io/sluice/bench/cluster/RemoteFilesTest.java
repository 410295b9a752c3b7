package io.sluice.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.bench.Rclone;
import io.sluice.bench.wire.Certificate;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Files on real servers of S3 and HTTPS. Every session's endpoint is on loopback.
class RemoteFilesTest {
  private static final int ROWS = 120_000;
  private static final List<String> TOTALS =
      List.of(ROWS + "|" + ROWS * (ROWS + 1L) / 2 + "|" + ROWS);
  private static final String ODD_NAME = "a b+c&d=é%20~!(1).csv";

  private static @TempDir Path folder;
  private static Rclone s3;

  @BeforeAll
  static void serve() throws Exception {
    Path bucket =
        Files.createDirectories(folder.resolve("lake/parts/deep")).getParent().getParent();
    try (Connection db = DriverManager.getConnection("jdbc:sluice:")) {
      String rows =
          "COPY (SELECT i, md5(i::text) AS t FROM generate_series(%d, %d) s (i)) TO '"
              + bucket
              + "/%s'";
      Answers.of(db, rows.formatted(1, ROWS, "all.parquet") + " (ROW_GROUP_SIZE 20000)");
      Answers.of(db, rows.formatted(1, ROWS, "all.csv"));
      Answers.of(db, rows.formatted(1, 10, "parts/a.parquet"));
      Answers.of(db, rows.formatted(11, 30, "parts/b.parquet"));
      Answers.of(db, rows.formatted(31, 70, "parts/deep/c.parquet"));
      Answers.of(db, rows.formatted(71, 80, "parts/.hidden.parquet"));
    }
    Files.writeString(bucket.resolve(ODD_NAME), "a\n1\n");
    Path many = Files.createDirectory(bucket.resolve("many"));
    for (int i = 0; i < 1003; i++) {
      Files.writeString(many.resolve("%04d.csv".formatted(i)), "a\n" + i + "\n");
    }
    s3 = new Rclone("s3", folder, "--auth-key=reader,opensesame");
  }

  @AfterAll
  static void stop() {
    if (s3 != null) {
      s3.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"all.parquet", "all.csv"})
  void dataNodesReadObjectsThemselves(String name) throws SQLException {
    try (Connection db = connect("jdbc:sluice:?nodes=3")) {
      String query = totals("s3://lake/" + name);
      assertThat(Answers.of(db, query)).isEqualTo(TOTALS);
      assertThat(String.join("\n", Answers.of(db, "EXPLAIN " + query))).contains("All datanodes");
      assertThat(Answers.of(db, "SELECT i FROM 's3://lake/" + name + "' LIMIT 2 OFFSET 99999"))
          .containsExactly("100000", "100001");
    }
  }

  @Test
  void globsMatchAsOnADisk() throws SQLException {
    try (Connection db = connect("jdbc:sluice:")) {
      for (var expected :
          Map.of(
                  "*.parquet",
                  "30",
                  "**/*.parquet",
                  "70",
                  "*/?.parquet",
                  "40",
                  "{b,x}.parquet",
                  "20",
                  "[!b].parquet",
                  "10")
              .entrySet()) {
        for (String place : List.of("s3://lake/parts/", folder + "/lake/parts/")) {
          assertThat(Answers.of(db, "SELECT count(*) FROM '" + place + expected.getKey() + "'"))
              .as(place + expected)
              .containsExactly(expected.getValue());
        }
      }
      assertThat(Answers.of(db, "SELECT * FROM 's3://lake/" + ODD_NAME + "'")).containsExactly("1");
      assertThat(Answers.of(db, "SELECT * FROM 's3://lake/a b+*.csv'")).containsExactly("1");
      // A page of a listing has 1,000 objects.
      assertThat(Answers.of(db, "SELECT a FROM 's3://lake/many/?002.csv'"))
          .containsExactly("2", "1002");
    }
  }

  @Test
  void refusalsAreCodedAndKeysStayUnseen() throws SQLException {
    try (Connection db = connect("jdbc:sluice:")) {
      assertFails(db, "SELECT * FROM 's3://lake/none.csv'", "58P01");
      assertFails(db, "SELECT * FROM 's3://lake/none*.csv'", "58P01");
      assertFails(db, "SELECT * FROM 's3://lake'", "22023");
      assertFails(db, "COPY (SELECT 1) TO 's3://lake/out.csv'", "0A000");
      Answers.of(db, "SELECT set_config('s3_secret_access_key', 'opensesame?', false)");
      assertFails(db, totals("s3://lake/all.csv"), "42501");
      for (String query :
          List.of(
              "SHOW s3_secret_access_key",
              "SELECT * FROM pg_settings",
              "SELECT * FROM sluice_queries")) {
        assertThat(String.join("\n", Answers.of(db, query)))
            .contains("<redacted>")
            .doesNotContain("opensesame");
      }
    }
  }

  @Test
  void httpsNeedsATrustedCertificateAndTakesAPassword() throws Exception {
    Certificate certificate = Certificate.create(folder);
    SSLContext usual = SSLContext.getDefault();
    try (Rclone web =
        new Rclone(
            "http",
            folder,
            "--cert=" + certificate.chain(),
            "--key=" + certificate.key(),
            "--user=ann",
            "--pass=opensesame")) {
      String lake = web.url().replace("://", "://ann:opensesame@") + "/lake/";
      try (Connection db = connect("jdbc:sluice:")) {
        assertThat(assertFails(db, totals(lake + "all.csv"), "58030")).contains("certificate");
      }
      SSLContext.setDefault(trusting(certificate));
      try (Connection db = connect("jdbc:sluice:")) {
        assertThat(Answers.of(db, totals(lake + "all.csv"))).isEqualTo(TOTALS);
        assertThat(Answers.of(db, totals(lake + "all.parquet?signature=opensesame")))
            .isEqualTo(TOTALS);
        assertFails(db, totals(web.url() + "/lake/all.csv"), "42501");
        assertFails(db, totals(lake + "none.csv?signature=opensesame"), "58P01");
        for (String query :
            List.of(
                "EXPLAIN SELECT * FROM '" + lake + "a%20b+c&d=é%2520~!(1).csv?opensesame'",
                "SELECT * FROM sluice_queries")) {
          assertThat(String.join("\n", Answers.of(db, query)))
              .contains("/lake/")
              .doesNotContain("opensesame");
        }
      }
    } finally {
      SSLContext.setDefault(usual);
    }
  }

  private static Connection connect(String url) throws SQLException {
    Connection db = DriverManager.getConnection(url);
    Answers.of(db, "SET s3_endpoint = '" + s3.url() + "'");
    Answers.of(db, "SET s3_access_key_id = 'reader'");
    Answers.of(db, "SET s3_secret_access_key = 'opensesame'");
    return db;
  }

  private static String totals(String file) {
    return "SELECT count(*), sum(i), count(*) FILTER (WHERE t = md5(i::text)) FROM '" + file + "'";
  }

  private static String assertFails(Connection db, String sql, String state) {
    SQLException failure = catchThrowableOfType(SQLException.class, () -> Answers.of(db, sql));
    assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(state);
    assertThat(failure.getMessage()).doesNotContain("opensesame");
    return failure.getMessage();
  }

  private static SSLContext trusting(Certificate certificate) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry(
        "test",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(Files.readAllBytes(certificate.chain()))));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
