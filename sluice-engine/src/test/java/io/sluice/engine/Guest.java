package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.Script;
import java.util.List;
import java.util.Map;

/// A session of a user other than the administrator.
final class Guest implements AutoCloseable {
  private final Session session;

  Guest(Database database, String user) {
    session =
        database.connect(
            new Client(
                database.access().role(user).orElseThrow().id(),
                Map.of(),
                Client.EMBEDDED.input()));
  }

  void run(String script) {
    Script.split(script).forEach(piece -> rows(piece.text()));
  }

  List<String> rows(String sql) {
    try (Result result = session.execute(sql)) {
      return TestDatabase.cells(result).stream().map(cells -> String.join("|", cells)).toList();
    }
  }

  void fails(SqlState state, String... statements) {
    for (String sql : statements) {
      assertThatThrownBy(() -> rows(sql), "%s", sql)
          .isInstanceOfSatisfying(
              SluiceException.class,
              failure -> assertThat(failure.state()).as(sql).isEqualTo(state));
    }
  }

  void isDenied(String... statements) {
    fails(SqlState.INSUFFICIENT_PRIVILEGE, statements);
  }

  @Override
  public void close() {
    session.close();
  }
}
