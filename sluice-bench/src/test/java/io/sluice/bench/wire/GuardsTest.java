package io.sluice.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.Database;
import io.sluice.engine.user.Logins;
import io.sluice.engine.user.Verifier;
import io.sluice.server.Server;
import io.sluice.server.wire.Limits;
import io.sluice.server.wire.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What a server refuses, and that it carries on.
class GuardsTest {
  private static final String ENDLESS =
      "SELECT count(*) FROM generate_series(1, 9000000000000) t(i) WHERE hash(i) = 0";

  @Test
  void refusesWrongLogins() throws IOException {
    try (Served served = new Served()) {
      assertThat(logIn(served, "sluice", "wrong", "sluice"))
          .containsExactly("E FATAL 28P01", "end");
      assertThat(logIn(served, "nobody", Served.PASSWORD, "sluice"))
          .containsExactly("E FATAL 28P01", "end");
      assertThat(logIn(served, "sluice", Served.PASSWORD, "other"))
          .containsExactly("E FATAL 3D000", "end");
      assertThat(logIn(served, "sluice", Served.PASSWORD, "sluice", "nothing", "1"))
          .containsExactly("E FATAL 42704", "end");
      assertThat(answerTo(served, WireClient.packet(2 << 16, '\0')))
          .containsExactly("E FATAL 0A000", "end");
      assertThat(answerTo(served, WireClient.packet(3 << 16, '\0')))
          .containsExactly("E FATAL 28000", "end");
      assertThat(answerTo(served, WireClient.bytes(Integer.MAX_VALUE)))
          .containsExactly("E FATAL 08P01", "end");
      byte[] skipsPassword =
          WireClient.bytes(WireClient.packet(3 << 16, "user", "sluice", '\0'), 'Q', 4);
      assertThat(answerTo(served, skipsPassword)).endsWith("E FATAL 08P01", "end");
      assertWorks(served);
    }
  }

  @Test
  void refusesWhatAUserMayNotDo() throws IOException {
    try (Served served = new Served();
        WireClient admin = served.logIn();
        WireClient ann = served.open()) {
      admin.query(
          "CREATE TABLE t AS SELECT 1 AS a; CREATE USER ann PASSWORD '%s'"
              .formatted(Verifier.of("hers").text()));
      assertThat(logIn(served, "ann", Served.PASSWORD, "sluice"))
          .containsExactly("E FATAL 28P01", "end");
      assertThat(logIn(served, "ann", "hers", "sluice", "options", "-c Temp_File_Limit=1TB"))
          .containsExactly("E FATAL 42501", "end");
      assertThat(ann.logIn("ann", "hers", "sluice")).containsExactly("Z I");
      assertThat(ann.settings)
          .containsEntry("is_superuser", "off")
          .containsEntry("session_authorization", "ann");
      ann.send('P', "named", "TABLE t", (short) 0);
      ann.send('D', 'S', "named");
      ann.send('S');
      assertThat(ann.until('Z'))
          .endsWith("E ERROR 42501 7", "Z I")
          .noneMatch(line -> line.startsWith("T"));
      admin.query("ALTER USER ann SUPERUSER PASSWORD 'new'");
      assertThat(ann.query("TABLE t")).contains("D 1", "S is_superuser=on");
      assertThat(logIn(served, "ann", "hers", "sluice")).containsExactly("E FATAL 28P01", "end");
      admin.query("DROP USER ann");
      assertThat(ann.query("TABLE t")).contains("E ERROR 28000", "S is_superuser=off");
      assertThat(logIn(served, "ann", "new", "sluice")).containsExactly("E FATAL 28P01", "end");
      assertWorks(served);
    }
  }

  @Test
  void startsWithTheSettingsOfTheLogin() throws IOException {
    try (Served served = new Served();
        WireClient client = served.open()) {
      client.logIn(
          "sluice",
          Served.PASSWORD,
          "sluice",
          "TimeZone",
          "Asia/Tokyo",
          "options",
          "-c search_path=a,\\ \"B\" --work-mem=1MB");
      assertThat(client.settings)
          .containsEntry("TimeZone", "Asia/Tokyo")
          .containsEntry("search_path", "a, \"B\"");
      assertThat(client.query("SET work_mem = '2MB'; RESET work_mem; SHOW work_mem"))
          .contains("D 1MB");
    }
  }

  @Test
  void refusesBadFrames() throws IOException {
    try (Served served = new Served()) {
      for (byte[] frame :
          List.of(
              WireClient.bytes('Q', (64 << 20) + 5),
              WireClient.bytes('Q', -1),
              WireClient.bytes('Q', 3),
              WireClient.bytes('S', 1 << 20),
              WireClient.bytes('?', 4))) {
        try (WireClient client = served.logIn()) {
          client.write(frame);
          assertThat(client.until('Z')).containsExactly("E FATAL 08P01", "end");
        }
      }
      assertWorks(served);
    }
  }

  /// `-Dsluice.fuzz=N` sets the number of connections.
  @Test
  void mutatedMessagesRaiseNoInternalError() throws IOException {
    Random random = new Random(7);
    short one = 1;
    List<byte[]> values =
        List.of(
            WireClient.bytes(1, 0, 23, 2, 1, 4, 7, -1),
            WireClient.bytes((short) 2, one, (short) 0, one, (short) 12, (short) 5000),
            WireClient.bytes(1, 2),
            WireClient.bytes(1, 2, 3, 4),
            WireClient.bytes('\1', "[1]".getBytes(UTF_8)),
            WireClient.bytes(5));
    int[] oids = {1007, 1700, 1114, 1186, 3802, 1082};
    try (Served served = new Served()) {
      for (int round = 0; round < Integer.getInteger("sluice.fuzz", 60); round++) {
        boolean logsIn = round % 3 > 0;
        try (WireClient client = logsIn ? served.logIn() : served.open()) {
          List<byte[]> messages = new ArrayList<>();
          if (!logsIn) {
            messages.add(
                WireClient.packet(
                    3 << 16 | 9, "user", "sluice", "options", "-c a.b=c", "_pq_.x", "y", '\0'));
            messages.add(
                WireClient.message('p', "SCRAM-SHA-256", 10, "n,,n=,r=ab".getBytes(UTF_8)));
            messages.add(WireClient.message('p', (Object) "c=biws,r=ab,p=AAAA".getBytes(UTF_8)));
          }
          for (int i = 0; logsIn && i < 20; i++) {
            int type = random.nextInt(oids.length);
            Collections.addAll(
                messages,
                WireClient.message('P', "", "SELECT $1", one, oids[type]),
                WireClient.message(
                    'B',
                    "",
                    "",
                    one,
                    one,
                    one,
                    values.get(type).length,
                    values.get(type),
                    one,
                    (short) random.nextInt(2)),
                WireClient.message('D', 'P', ""),
                WireClient.message('E', "", 1),
                WireClient.message('C', 'S', ""),
                WireClient.message('S'),
                WireClient.message('Q', "BEGIN; SELECT 1; END"));
          }
          for (byte[] message : messages) {
            // A broken frame ends the connection, so most changes leave the frame alone.
            int first = random.nextInt(100) == 0 || !logsIn ? 0 : 5;
            if (message.length > first && random.nextInt(3) == 0) {
              message[random.nextInt(first, message.length)] =
                  (byte) (random.nextBoolean() ? random.nextInt() : -1);
            }
          }
          client.write(WireClient.bytes(messages.toArray()));
          client.socket.shutdownOutput();
          assertThat(client.until('\0'))
              .as("round " + round)
              .noneMatch(line -> line.contains("XX000"));
        }
      }
      assertWorks(served);
    }
  }

  @Test
  void limitsConnectionsAndIdleTime() throws IOException {
    Duration brief = Duration.ofMillis(300);
    try (Served served = new Served(1, Limits.DEFAULT.withConnections(1), null);
        WireClient _ = served.logIn()) {
      assertThat(logIn(served, "sluice", Served.PASSWORD, "sluice"))
          .containsExactly("E FATAL 53300", "end");
    }
    try (Served served = new Served(1, new Limits(5, brief, brief, brief), null);
        WireClient silent = served.open()) {
      assertThat(silent.until('Z')).containsExactly("E FATAL 57014", "end");
    }
    try (Served served = new Served(1, Limits.DEFAULT.withIdleTime(Duration.ofSeconds(1)), null)) {
      try (WireClient idle = served.logIn();
          WireClient holding = served.logIn()) {
        assertThat(holding.query("BEGIN; CREATE TABLE t (a int)")).endsWith("Z T");
        assertThat(idle.until('Z')).containsExactly("E FATAL 57P05", "end");
        assertThat(holding.until('Z')).containsExactly("E FATAL 25P03", "end");
      }
      try (WireClient next = served.logIn()) {
        assertThat(next.query("TABLE t")).containsExactly("E ERROR 42P01 7", "Z I");
      }
    }
  }

  @Test
  void onlyTheRightSecretCancels() throws Exception {
    try (Served served = new Served();
        WireClient client = served.logIn()) {
      client.send('Q', "SELECT i FROM generate_series(1, 300000) t(i)");
      byte[] wrong = client.key.clone();
      wrong[7]++;
      assertThat(answerTo(served, WireClient.packet(80877102, wrong))).containsExactly("end");
      assertThat(client.until('Z')).endsWith("C SELECT 300000", "Z I");

      client.send('Q', "SELECT i FROM generate_series(1, 100000) t(i); " + ENDLESS);
      assertThat(client.next()).startsWith("T");
      assertThat(answerTo(served, WireClient.packet(80877102, client.key))).containsExactly("end");
      assertThat(client.until('Z')).endsWith("E ERROR 57014", "Z I");

      assertThat(answerTo(served, WireClient.packet(80877102, client.key))).containsExactly("end");
      assertThat(client.query("SELECT 1")).contains("D 1");
    }
  }

  @Test
  void aClientThatStopsReadingHoldsUpNoOther() throws IOException {
    try (Served served = new Served(3, Limits.DEFAULT, null);
        WireClient stalled = served.logIn();
        WireClient busy = served.logIn()) {
      stalled.send('Q', "SELECT i FROM generate_series(1, 9000000000000) t(i)");
      assertThat(stalled.next()).startsWith("T");
      assertThat(busy.query("SELECT count(DISTINCT i) FROM generate_series(1, 1000000) t(i)"))
          .contains("D 1000000");
      busy.send('Q', ENDLESS);
      served.server.close();
      assertThat(busy.until('Z')).endsWith("E FATAL 57P01", "end");
    }
  }

  @Test
  void anotherAddressNeedsTls() {
    try (Database database = Database.inMemory(1)) {
      assertThatThrownBy(
              () ->
                  new Server(
                      database,
                      new InetSocketAddress(0),
                      null,
                      Limits.DEFAULT,
                      Logins.open(database, null, _ -> {})))
          .hasMessageContaining("needs TLS");
    }
  }

  @Test
  void encryptsAndBindsTheLoginToTheCertificate(@TempDir Path folder) throws Exception {
    Certificate made = Certificate.create(folder);
    Path certificate = made.chain();
    Path key = made.key();
    assertThatThrownBy(() -> Tls.load(certificate, certificate)).hasMessageContaining("PKCS #8");

    try (Served served = new Served(1, Limits.DEFAULT, Tls.load(certificate, key))) {
      for (String options :
          List.of(
              "channelBinding=require",
              "channelBinding=disable",
              "sslNegotiation=direct&protocolVersion=3.2")) {
        try (var connection =
                served.jdbc("sslmode=verify-full&sslrootcert=" + certificate + "&" + options);
            var statement = connection.createStatement();
            var rows = statement.executeQuery("SELECT 42")) {
          assertThat(rows.next()).isTrue();
          assertThat(rows.getInt(1)).isEqualTo(42);
        }
      }
    }
  }

  private static List<String> logIn(
      Served served, String user, String password, String database, String... options)
      throws IOException {
    try (WireClient client = served.open()) {
      return client.logIn(user, password, database, options);
    }
  }

  private static List<String> answerTo(Served served, byte[] bytes) throws IOException {
    try (WireClient client = served.open()) {
      client.write(bytes);
      return client.until('Z');
    }
  }

  private static void assertWorks(Served served) throws IOException {
    try (WireClient client = served.logIn()) {
      assertThat(client.query("SELECT 1")).contains("D 1");
    }
  }
}
