package io.sluice.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.node.NodeLoad;
import io.sluice.plan.catalog.QueryStatus;
import io.sluice.server.web.WebServer;
import io.sluice.server.wire.Limits;
import io.sluice.server.wire.Tls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Health checks, metrics, and what the HTTP port refuses.
class WebTest {
  static final String ENDLESS =
      "SELECT count(*) FROM generate_series(1, 1000000000000) g (i) WHERE hash(i) = 0";
  private static final String ADMINISTRATOR = basic("sluice", Served.PASSWORD);
  private static final String ANN = basic("ann", "a:b");

  private final Served served = Served.withWeb(2);

  @AfterEach
  void close() {
    served.close();
  }

  @Test
  void healthNeedsNoPasswordAndAStandbyIsOnlyAlive() throws IOException {
    assertThat(get("/health/live")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\nalive\n");
    assertThat(get("/health/ready")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\nready\n");
    assertThat(request("HEAD /health/ready")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\n");
    served.server.standBy();
    assertThat(status("GET /health/live")).isEqualTo(200);
    assertThat(get("/health/ready")).startsWith("HTTP/1.1 503").endsWith("\r\n\r\nnot ready\n");
    assertThat(status("GET /metrics", ADMINISTRATOR)).isEqualTo(503);
    served.server.serve(served.database, served.logins);
    assertThat(status("GET /health/ready")).isEqualTo(200);
  }

  @Test
  void allElseNeedsThePasswordOfOneWhoMayLogIn() throws IOException {
    for (String path :
        List.of(
            "/",
            "/metrics",
            "/nodes",
            "/tables",
            "/queries/1",
            "/queries/1/plan",
            "/absent",
            "/health/live/../../metrics",
            "/health/ready/x")) {
      assertThat(status("GET " + path)).as(path).isEqualTo(401);
    }
    for (String header :
        List.of(
            "Authorization: Basic",
            "Authorization: Basic !",
            "Authorization: Basic YQ==",
            "Authorization: Bearer a",
            basic("sluice", ""),
            basic("sluice", "\u00ad"),
            basic("sluice", "\0"),
            basic("nobody", "x"))) {
      assertThat(status("GET /", header)).as(header).isEqualTo(401);
    }
    served.run("CREATE USER ann PASSWORD 'a:b'");
    assertThat(status("GET /", ANN)).isEqualTo(200);
    assertThat(status("GET /absent", ANN)).isEqualTo(404);
    assertThat(status("DELETE /", ANN)).isEqualTo(405);
    served.run("ALTER USER ann NOLOGIN");
    assertThat(status("GET /metrics", ANN)).isEqualTo(403);
    served.run("ALTER USER ann LOGIN PASSWORD 'other'");
    assertThat(status("GET /", ANN)).isEqualTo(401);
  }

  @Test
  void wrongPasswordsFromOneAddressTakeTurns() throws Exception {
    long start = System.nanoTime();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Integer> answer :
          threads.invokeAll(
              Collections.<Callable<Integer>>nCopies(
                  4, () -> status("GET /", basic("sluice", "wrong"))))) {
        assertThat(answer.get()).isEqualTo(401);
      }
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofMillis(800));
    assertThat(status("GET /", ADMINISTRATOR)).isEqualTo(200);
  }

  @Test
  void otherNamesAndOtherSitesAreRefused() throws IOException {
    for (String host : List.of("localhost", "LOCALHOST:1", "[::1]:8080")) {
      assertThat(status("GET /", ADMINISTRATOR, "Host: " + host)).as(host).isEqualTo(200);
    }
    for (String host : List.of("site.test", "127.0.0.1.site.test", "localhost.site.test:80")) {
      assertThat(status("GET /", ADMINISTRATOR, "Host: " + host)).as(host).isEqualTo(421);
    }
    assertThat(
            status(
                "GET /metrics",
                ADMINISTRATOR,
                "Sec-Fetch-Site: cross-site",
                "Sec-Fetch-Dest: script"))
        .isEqualTo(403);
    assertThat(
            status("GET /", ADMINISTRATOR, "Sec-Fetch-Site: same-site", "Sec-Fetch-Dest: iframe"))
        .isEqualTo(403);
    assertThat(
            status(
                "GET /", ADMINISTRATOR, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"))
        .isEqualTo(200);
  }

  @Test
  void onlyItsOwnerOrASuperuserSeesOrCancelsAStatement() throws Exception {
    served.run(
        "CREATE USER ann PASSWORD 'a:b'; CREATE TABLE hidden AS SELECT 1 AS a; CREATE TABLE shared AS SELECT 1 AS a; GRANT SELECT ON shared TO ann");
    assertThat(get("/tables", ANN)).contains("public.shared").doesNotContain("public.hidden");
    assertThat(get("/queries", ADMINISTRATOR))
        .contains("CREATE USER ann PASSWORD &lt;redacted&gt;")
        .doesNotContain("a:b");
    try (WireClient client = served.logIn()) {
      client.send('Q', ENDLESS);
      QueryStatus query = served.awaitRunning(ENDLESS);
      String page = "/queries/" + query.id();
      String cancel = page + "/cancel?started=" + query.start().toEpochMilli();
      String origin = "Origin: http://127.0.0.1:" + served.webPort;
      assertThat(get("/queries", ANN) + get(page, ANN))
          .contains("another user")
          .doesNotContain("generate_series", "<form");
      assertThat(status("GET " + page + "/plan", ANN)).isEqualTo(404);
      assertThat(status("POST " + cancel, ANN, origin)).isEqualTo(403);
      assertThat(status("GET " + cancel, ADMINISTRATOR)).isEqualTo(405);
      assertThat(status("POST " + cancel, ADMINISTRATOR)).isEqualTo(403);
      assertThat(status("POST " + cancel, ADMINISTRATOR, "Origin: http://127.0.0.1:1"))
          .isEqualTo(403);
      assertThat(status("POST " + page + "/cancel?started=1", ADMINISTRATOR, origin))
          .isEqualTo(404);
      assertThat(served.awaitRunning(ENDLESS).id()).isEqualTo(query.id());

      assertThat(status("POST " + cancel, ADMINISTRATOR, origin)).isEqualTo(303);
      assertThat(client.until('Z')).contains("E ERROR 57014");

      // The button of a statement that has ended leaves the session's next one alone.
      client.send('Q', ENDLESS);
      long next = served.awaitRunning(ENDLESS).id();
      assertThat(status("POST " + cancel, ADMINISTRATOR, origin)).isEqualTo(303);
      assertThat(served.awaitRunning(ENDLESS).id()).isEqualTo(next);
    }
  }

  @Test
  void aPlanIsDrawnWithoutRunningItsStatement() throws IOException {
    long insert =
        served.run(
            "CREATE SEQUENCE s; CREATE TABLE source AS SELECT 1 AS a; CREATE TABLE t (a bigint); INSERT INTO t SELECT nextval('s') FROM source");
    long analyzed = served.run("EXPLAIN ANALYZE INSERT INTO t SELECT nextval('s') FROM source");
    assertThat(get("/queries/" + insert + "/plan", ADMINISTRATOR))
        .contains("Seq Scan", "not measured");
    assertThat(get("/queries/" + analyzed + "/plan", ADMINISTRATOR))
        .contains("Seq Scan", "execution");
    served.run("DROP TABLE source");
    assertThat(get("/queries/" + insert + "/plan", ADMINISTRATOR)).contains("Seq Scan");
    try (WireClient client = served.logIn()) {
      assertThat(client.query("SELECT count(*), nextval('s') FROM t")).contains("D 2 3");
    }
    long large = served.run("INSERT INTO t VALUES (0)" + ", (1)".repeat(2000));
    assertThat(status("GET /queries/" + large + "/plan", ADMINISTRATOR)).isEqualTo(404);
  }

  @Test
  void metricsCountStatementsAndSessions() throws IOException {
    try (WireClient client = served.logIn()) {
      client.query("SELECT * FROM generate_series(1, 7)");
      client.query("SELECT 1 / 0");
      client.query("BEGIN");
      assertThat(get("/metrics", ADMINISTRATOR))
          .containsIgnoringCase("Content-Type: text/plain; version=0.0.4")
          .contains(
              "\nsluice_statements_total{state=\"finished\"} 2.0\n",
              "\nsluice_statements_total{state=\"failed\"} 1.0\n",
              "\nsluice_statements_total{state=\"cancelled\"} 0.0\n",
              "\nsluice_statement_rows_total 7.0\n",
              "\nsluice_statement_duration_seconds_count 3\n",
              "\nsluice_sessions{state=\"idle in transaction\"} 1.0\n",
              "\nsluice_node_up{node=\"dn2\",role=\"data\"} 1.0\n",
              "\njvm_memory_used_bytes{area=\"heap\"} ");
    }
  }

  @Test
  void aDataNodeHasHealthAndMetricsUnderItsOwnPassword() throws IOException {
    AtomicReference<Optional<NodeLoad>> load = new AtomicReference<>(Optional.empty());
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (WebServer node = WebServer.ofNode(address, null, load::get, "metrics");
        WebServer closed = WebServer.ofNode(address, null, load::get, "")) {
      assertThat(get(node, "/health/live")).startsWith("HTTP/1.1 200");
      assertThat(get(node, "/health/ready")).startsWith("HTTP/1.1 503");
      load.set(Optional.of(new NodeLoad(true, 2, 10, 20, 30)));
      assertThat(get(node, "/health/ready")).startsWith("HTTP/1.1 200");
      assertThat(get(node, "/metrics", basic("anyone", "metrics")))
          .contains(
              "\nsluice_node_peers 2.0\n",
              "\nsluice_disk_free_bytes 30.0\n",
              "\njvm_memory_used_bytes");
      assertThat(get(node, "/metrics", ADMINISTRATOR)).startsWith("HTTP/1.1 401");
      assertThat(get(closed, "/metrics", basic("anyone", ""))).startsWith("HTTP/1.1 403");
    }
  }

  @Test
  void malformedAndOversizedRequestsAreRefused() throws IOException {
    assertThat(request("GET /%zz")).startsWith("HTTP/1.1 400");
    assertThat(get("/health/live", "Padding: " + "x".repeat(40_000))).isEmpty();
    assertThat(status("GET /queries/" + "9".repeat(30), ADMINISTRATOR)).isEqualTo(404);
    assertThat(status("GET /health/ready")).isEqualTo(200);
  }

  @Test
  void withACertificateItSpeaksOnlyTls(@TempDir Path folder) throws Exception {
    Certificate made = Certificate.create(folder);
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        "server",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(made.chain()))));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    try (Served secured = new Served(1, Limits.DEFAULT, Tls.load(made.chain(), made.key()), true)) {
      assertThat(
              request(
                  context.getSocketFactory(),
                  secured.webPort,
                  "GET /nodes",
                  ADMINISTRATOR,
                  "Host: sluice.test"))
          .startsWith("HTTP/1.1 200");
      assertThat(request(SocketFactory.getDefault(), secured.webPort, "GET /health/live"))
          .doesNotContain("HTTP");
    }
  }

  private static String basic(String user, String password) {
    return "Authorization: Basic "
        + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  private String get(String path, String... headers) throws IOException {
    return request("GET " + path, headers);
  }

  private static String get(WebServer server, String path, String... headers) throws IOException {
    return request(SocketFactory.getDefault(), server.url().getPort(), "GET " + path, headers);
  }

  private int status(String line, String... headers) throws IOException {
    return Integer.parseInt(request(line, headers).split(" ", 3)[1]);
  }

  private String request(String line, String... headers) throws IOException {
    return request(SocketFactory.getDefault(), served.webPort, line, headers);
  }

  /// The whole answer, which is empty if the server hangs up.
  private static String request(SocketFactory sockets, int port, String line, String... headers)
      throws IOException {
    List<String> lines = new ArrayList<>(List.of(line + " HTTP/1.1", "Connection: close"));
    Collections.addAll(lines, headers);
    if (lines.stream().noneMatch(each -> each.startsWith("Host:"))) {
      lines.add("Host: 127.0.0.1:" + port);
    }
    try (Socket socket = sockets.createSocket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (SocketException _) {
      return "";
    }
  }
}
