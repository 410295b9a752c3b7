package io.sluice.bench;

import java.util.List;

/// A database with one connection. Its failures are [BenchException]s.
interface Engine extends AutoCloseable {
  Answer run(Step step);

  /// Runs the step under the case's settings.
  default Answer run(Case subject, Step step) {
    try {
      subject.settings().forEach((name, value) -> run(Step.of("SET " + name + " = " + value)));
      return run(step);
    } finally {
      subject.settings().keySet().forEach(name -> run(Step.of("RESET " + name)));
    }
  }

  default void execute(List<String> statements) {
    statements.forEach(sql -> run(Step.of(sql)));
  }

  @Override
  void close();
}
