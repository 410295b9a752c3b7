package io.sluice.bench.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/// One client stops another's statement or session from SQL.
class SignalsTest {
  @Test
  void theKeysIdCancelsAndThenTerminatesARunningStatement() throws Exception {
    try (Served served = new Served();
        WireClient target = served.logIn();
        WireClient operator = served.logIn()) {
      int pid = ByteBuffer.wrap(target.key).getInt();
      assertThat(target.query("SELECT pg_backend_pid()")).contains("D " + pid);
      target.send('Q', WebTest.ENDLESS);
      served.awaitRunning(WebTest.ENDLESS);
      assertThat(operator.query("SELECT pg_cancel_backend(" + pid + ")")).contains("D t");
      assertThat(target.until('Z')).endsWith("E ERROR 57014", "Z I");
      target.send('Q', WebTest.ENDLESS);
      served.awaitRunning(WebTest.ENDLESS);
      assertThat(operator.query("SELECT pg_terminate_backend(" + pid + ")")).contains("D t");
      assertThat(target.until('Z')).endsWith("E FATAL 57P01", "end");
    }
  }

  @Test
  void anIdleClientIsToldAndSoIsOneThatEndsItself() throws Exception {
    try (Served served = new Served();
        WireClient target = served.logIn();
        WireClient operator = served.logIn()) {
      target.query("BEGIN");
      assertThat(
              operator.query(
                  "SELECT client_port, pg_terminate_backend(pid) FROM pg_stat_activity WHERE state = 'idle in transaction'"))
          .contains("D " + target.socket.getLocalPort() + " t");
      assertThat(target.until('Z')).containsExactly("E FATAL 57P01", "end");
      assertThat(operator.query("SELECT pg_terminate_backend(pg_backend_pid())"))
          .endsWith("E FATAL 57P01", "end");
    }
  }
}
