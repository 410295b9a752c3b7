package io.sluice.bench;

import java.util.List;

/// A database with one connection. Its failures are [BenchException]s.
interface Engine extends AutoCloseable {
  Answer run(Step step);

  default void execute(List<String> statements) {
    statements.forEach(sql -> run(Step.of(sql)));
  }

  @Override
  void close();
}
