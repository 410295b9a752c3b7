package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What is asked of a web server, and what becomes of one that misbehaves.
class WebServersTest {
  private static final int ROWS = 100_000;
  private static final List<String> TOTALS = List.of(ROWS + "|" + ROWS * (ROWS + 1L) / 2);

  @TempDir static Path folder;
  private static byte[] parquet;

  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE);
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicLong sentBytes = new AtomicLong();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String file = "'http://127.0.0.1:" + server.getAddress().getPort() + "/a.parquet'";
  private final String totals = "SELECT count(*), sum(i) FROM " + file;

  WebServersTest() throws IOException {}

  @BeforeAll
  static void writeFile() throws IOException {
    try (TestDatabase writer = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      writer.run(
          "COPY (SELECT i, repeat(md5(i::text), 3) AS t FROM generate_series(1, %d) s (i)) TO '%s/a.parquet' (ROW_GROUP_SIZE 20000, COMPRESSION none)"
              .formatted(ROWS, folder));
    }
    parquet = Files.readAllBytes(folder.resolve("a.parquet"));
  }

  @AfterEach
  void stop() {
    server.stop(0);
    threads.shutdownNow();
    db.close();
  }

  @Test
  void onlyTheColumnsAndRowGroupsInUseAreFetched() {
    serve(exchange -> sendRange(exchange, "1", Integer.MAX_VALUE));
    assertThat(db.rows(totals)).isEqualTo(TOTALS);
    assertThat(sentBytes.getAndSet(0)).isLessThan(parquet.length / 8);
    assertThat(db.rows("SELECT t = repeat(md5('7'), 3) FROM " + file + " WHERE i = 7"))
        .containsExactly("t");
    assertThat(sentBytes.get()).isLessThan(parquet.length / 4);
  }

  @Test
  void aServerWithoutRangesIsReadOnce() {
    serve(
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(parquet);
        });
    assertThat(db.longs("SELECT i FROM " + file)).hasSize(ROWS);
    assertThat(requests).hasValue(1);
    db.run("SET temp_file_limit = '1MB'");
    assertThat(db.failure(totals).state()).isEqualTo(SqlState.CONFIGURATION_LIMIT_EXCEEDED);
  }

  @Test
  void aBusyServerAndBrokenAnswersAreTriedAgain() {
    serve(
        exchange -> {
          if (requests.get() <= 2) {
            exchange.getResponseHeaders().set("Retry-After", "0");
            exchange.sendResponseHeaders(503, -1);
          } else {
            sendRange(exchange, "1", requests.get() == 4 ? 50_000 : Integer.MAX_VALUE);
          }
        });
    assertThat(db.rows(totals)).isEqualTo(TOTALS);
  }

  @Test
  void aServerThatStaysBusyIsGivenUp() {
    serve(
        exchange -> {
          exchange.getResponseHeaders().set("Retry-After", "0");
          exchange.sendResponseHeaders(503, -1);
        });
    assertThat(db.failure(totals).message()).contains("/a.parquet", "503");
    assertThat(requests).hasValue(5);
  }

  @Test
  void aFileThatChangesIsAnError() {
    serve(exchange -> sendRange(exchange, requests.get() <= 2 ? "1" : "2", Integer.MAX_VALUE));
    assertThat(db.failure(totals).message()).contains("changed while it was read");
  }

  @Test
  void redirectionsAreFollowedButNotForEver() {
    serve(
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          if (path.equals("/moved")) {
            sendRange(exchange, "1", Integer.MAX_VALUE);
          } else {
            exchange
                .getResponseHeaders()
                .set("Location", path.equals("/a.parquet") ? "moved" : path);
            exchange.sendResponseHeaders(302, -1);
          }
        });
    assertThat(db.rows(totals)).isEqualTo(TOTALS);
    assertThat(db.failure(totals.replace("/a.", "/loop.")).message()).contains("redirection");
  }

  /// The first request is made for binding, and the third by a task of the scan.
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aStatementThatWaitsForAServerCanBeCancelled(int firstUnanswered) {
    Cancellation cancellation = new Cancellation();
    serve(
        exchange -> {
          if (requests.get() < firstUnanswered) {
            sendRange(exchange, "1", Integer.MAX_VALUE);
          } else {
            cancellation.cancel();
            while (!Thread.interrupted()) {
              LockSupport.park();
            }
          }
        });
    assertThatThrownBy(
            () -> TestDatabase.cells(db.session.execute(totals, List.of(), cancellation)))
        .isInstanceOfSatisfying(
            SluiceException.class,
            failure -> assertThat(failure.state()).isEqualTo(SqlState.QUERY_CANCELED));
  }

  @Test
  void otherSchemesAreRefused() {
    assertThat(db.failure("SELECT * FROM 'ftp://127.0.0.1/a.csv'").state())
        .isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
    assertThat(db.failure("SELECT * FROM 'https:///a.csv'").state())
        .isEqualTo(SqlState.INVALID_PARAMETER_VALUE);
  }

  private void serve(HttpHandler handler) {
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.incrementAndGet();
            handler.handle(exchange);
          }
        });
    server.setExecutor(threads);
    server.start();
  }

  /// @param maxBytes after so many, the connection breaks
  private void sendRange(HttpExchange exchange, String tag, int maxBytes) throws IOException {
    String[] range = exchange.getRequestHeaders().getFirst("Range").split("[=-]", -1);
    int start = Integer.parseInt(range[1]);
    int length = Integer.parseInt(range[2]) + 1 - start;
    exchange.getResponseHeaders().set("ETag", '"' + tag + '"');
    exchange
        .getResponseHeaders()
        .set("Content-Range", "bytes %s-%s/%s".formatted(range[1], range[2], parquet.length));
    sentBytes.addAndGet(length);
    exchange.sendResponseHeaders(206, length);
    exchange.getResponseBody().write(parquet, start, Math.min(length, maxBytes));
    exchange.getResponseBody().flush();
    if (length > maxBytes) {
      throw new IOException("the connection breaks");
    }
  }
}
