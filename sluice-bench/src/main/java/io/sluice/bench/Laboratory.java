package io.sluice.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// What a [Study] works with: engines, the method of timing them, and the report.
///
/// @param directory where engines may write
record Laboratory(
    double scale, Benchmark.Method method, List<String> jvmOptions, Path directory, Report report) {
  /// The same, with the threads shared out among so many nodes.
  Laboratory forNodes(int nodeCount) {
    int threads = Math.max(method.threads() / nodeCount, 1);
    return new Laboratory(
        scale,
        new Benchmark.Method(threads, method.warmUpMillis(), method.runs(), method.printsPlans()),
        jvmOptions,
        directory,
        report);
  }

  /// Sluice in a JVM of its own, for timing.
  Engine process(Workload workload, int nodeCount) {
    try {
      return loaded(
          new EngineProcess(Contender.SLUICE, nodeCount, jvmOptions, directory),
          Contender.SLUICE.load(workload, nodeCount));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /// Sluice in this JVM, for counting.
  Engine embedded(Workload workload, int nodeCount) {
    return loaded(
        new JdbcEngine(Contender.SLUICE, nodeCount, directory),
        Contender.SLUICE.load(workload, nodeCount));
  }

  Engine oracle(Workload workload) {
    return loaded(
        new JdbcEngine(Contender.DUCKDB_MEMORY, 1, directory),
        Contender.DUCKDB_MEMORY.load(workload, 1));
  }

  /// The median milliseconds of each turn. The first turn's query gives the expected answer.
  double[] time(List<Benchmark.Turn> turns, Engine oracle) {
    Benchmark.Turn first = turns.getFirst();
    System.err.println("Timing " + first.variant().name());
    Benchmark benchmark = new Benchmark(Map.of(Contender.SLUICE, first.engine()), method);
    Measurement measurement = benchmark.time(first.variant(), turns);
    if (measurement.fault == null) {
      benchmark.verify(measurement, oracle);
    }
    if (measurement.fault != null) {
      throw new BenchException(first.variant().name() + ": " + measurement.fault);
    }
    return measurement.series.stream().mapToDouble(series -> series.medianNanos() / 1e6).toArray();
  }

  private static Engine loaded(Engine engine, List<String> statements) {
    try {
      engine.execute(statements);
      return engine;
    } catch (BenchException failure) {
      engine.close();
      throw failure;
    }
  }
}
