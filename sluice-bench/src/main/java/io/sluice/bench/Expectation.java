package io.sluice.bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// DuckDB's answer to a query, and the freedom that SQL leaves another engine: rows that tie under
/// ORDER BY may come in any order, and a LIMIT may take any of them.
final class Expectation {
  private static final double RELATIVE_TOLERANCE = 1e-9;

  private final List<List<@Nullable Object>> widened;
  private final List<Integer> keys;
  private final int rowCount;
  private final double tolerance;

  /// Runs the query with a wider LIMIT, so that every row of a tie is known.
  Expectation(Engine oracle, Step query) {
    Ending ending = Ending.of(query.sql());
    Answer answer = oracle.run(new Step(ending.widened(), query.reading()));
    widened = answer.rows();
    rowCount = Math.min(widened.size(), ending.limit());
    keys = ending.tiedColumns(answer.labels());
    tolerance = RELATIVE_TOLERANCE;
  }

  private Expectation(Expectation exact, double tolerance) {
    widened = exact.widened;
    keys = exact.keys;
    rowCount = exact.rowCount;
    this.tolerance = tolerance;
  }

  /// The same for an engine whose fractions may be off by so much of their size.
  Expectation within(double part) {
    return new Expectation(this, part);
  }

  void require(Answer answer) {
    Optional<String> difference = difference(answer);
    if (difference.isPresent()) {
      throw new BenchException("wrong answer: " + difference.get());
    }
  }

  /// The first way in which the answer is wrong.
  Optional<String> difference(Answer answer) {
    List<List<@Nullable Object>> rows = answer.rows();
    if (rows.size() != rowCount) {
      return Optional.of("%d rows, but DuckDB has %d".formatted(rows.size(), rowCount));
    }
    for (int start = 0, end; start < rowCount; start = end) {
      end = start + 1;
      while (end < widened.size() && areTied(widened.get(start), widened.get(end))) {
        end++;
      }
      List<List<@Nullable Object>> candidates = new ArrayList<>(widened.subList(start, end));
      for (int row = start; row < Math.min(end, rowCount); row++) {
        if (!removeMatch(candidates, rows.get(row))) {
          return Optional.of(
              "row %d is %s, but DuckDB has %s"
                  .formatted(row + 1, rows.get(row), widened.get(row)));
        }
      }
    }
    return Optional.empty();
  }

  private boolean areTied(List<@Nullable Object> one, List<@Nullable Object> other) {
    return keys.stream()
        .allMatch(key -> areEqual(one.get(key), other.get(key), RELATIVE_TOLERANCE));
  }

  private boolean removeMatch(List<List<@Nullable Object>> candidates, List<@Nullable Object> row) {
    for (int i = 0; i < candidates.size(); i++) {
      List<@Nullable Object> candidate = candidates.get(i);
      if (candidate.size() == row.size()
          && IntStream.range(0, row.size())
              .allMatch(c -> areEqual(row.get(c), candidate.get(c), tolerance))) {
        candidates.remove(i);
        return true;
      }
    }
    return false;
  }

  private static boolean areEqual(@Nullable Object one, @Nullable Object other, double tolerance) {
    if (one instanceof BigDecimal a && other instanceof BigDecimal b) {
      return a.compareTo(b) == 0;
    }
    if (one instanceof Number a && other instanceof Number b) {
      double x = a.doubleValue();
      double y = b.doubleValue();
      return Double.compare(x, y) == 0
          || Math.abs(x - y) <= tolerance * Math.min(Math.abs(x), Math.abs(y));
    }
    return Objects.equals(one, other);
  }
}
