package io.sluice.engine.jdbc;

import io.sluice.plan.Expr;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Statements with their parameters, queued to run in turn.
final class Batch {
  interface Update {
    long run(String sql, List<Expr.Literal> parameters) throws SQLException;
  }

  private record Entry(String sql, List<Expr.Literal> parameters) {}

  private final List<Entry> entries = new ArrayList<>();

  void add(String sql, List<Expr.Literal> parameters) {
    entries.add(new Entry(sql, parameters));
  }

  void clear() {
    entries.clear();
  }

  /// Stops at the first failure, whose exception has the counts of the entries before it.
  long[] run(Update update) throws BatchUpdateException {
    long[] counts = new long[entries.size()];
    int done = 0;
    try {
      for (Entry entry : entries) {
        counts[done] = update.run(entry.sql(), entry.parameters());
        done++;
      }
      return counts;
    } catch (SQLException failure) {
      throw new BatchUpdateException(
          failure.getMessage(), failure.getSQLState(), 0, Arrays.copyOf(counts, done), failure);
    } finally {
      clear();
    }
  }
}
