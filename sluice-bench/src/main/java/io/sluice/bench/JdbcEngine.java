package io.sluice.bench;

import io.sluice.engine.function.JavaFunctions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An engine behind a connection of this process.
final class JdbcEngine implements Engine {
  private final Connection connection;
  private final Path scratch;

  JdbcEngine(Connection connection, Path scratch) {
    this.connection = connection;
    this.scratch = scratch;
  }

  JdbcEngine(Contender contender, int nodeCount, Path scratch) {
    this.scratch = scratch;
    try {
      connection = contender.connect(nodeCount, scratch);
    } catch (SQLException failure) {
      throw failed(failure);
    }
  }

  @Override
  public Answer run(Step step) {
    String sql = step.sql().replace("{scratch}", scratch.toString().replace("'", "''"));
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement()) {
      if (sql.equals(FunctionsWorkload.REGISTER)) {
        FunctionsWorkload.register(connection.unwrap(JavaFunctions.class));
        return new Answer(List.of(), List.of(), 0);
      }
      if (!statement.execute(sql)) {
        return new Answer(List.of(), List.of(), System.nanoTime() - start);
      }
      Rows rows = new Rows(statement.getResultSet());
      List<List<@Nullable Object>> values = rows.read(step.reading());
      return new Answer(rows.labels(), values, System.nanoTime() - start);
    } catch (SQLException failure) {
      throw failed(failure);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException failure) {
      throw failed(failure);
    }
  }

  private static BenchException failed(SQLException failure) {
    String state = failure.getSQLState() == null ? "" : failure.getSQLState() + ": ";
    return new BenchException(state + failure.getMessage(), failure);
  }
}
