package io.sluice.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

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
    return process(Contender.SLUICE, workload, nodeCount);
  }

  Engine process(Contender contender, Workload workload, int nodeCount) {
    return loaded(start(contender, nodeCount), contender.load(workload, nodeCount));
  }

  /// An engine without tables, in a JVM of its own.
  EngineProcess start(Contender contender, int nodeCount) {
    try {
      return loaded(
          new EngineProcess(
              contender, nodeCount, EngineProcess.afterLaunchers(jvmOptions), directory),
          List.of("SET threads = " + method.threads()));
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

  /// One column of a comparison.
  ///
  /// @param variant gives a case the settings of this side
  record Side(String title, Engine engine, UnaryOperator<Case> variant) {
    Side(String title, Engine engine) {
      this(title, engine, UnaryOperator.identity());
    }
  }

  /// Prints each side's time for each case, and the first side's over each other's.
  void compare(String title, List<Case> cases, List<Side> sides, Engine oracle) {
    List<String> headings = new ArrayList<>(List.of("Query"));
    sides.forEach(side -> headings.add(side.title() + ", ms"));
    sides.stream().skip(1).forEach(side -> headings.add("First over: " + side.title()));
    Report.Table table = report.table(title, headings.toArray(String[]::new));
    List<double[]> all = new ArrayList<>();
    for (Case subject : cases) {
      List<Benchmark.Turn> turns =
          sides.stream()
              .map(
                  side ->
                      new Benchmark.Turn(
                          side.title(),
                          side.engine(),
                          side.variant().apply(subject),
                          side.engine() != oracle))
              .toList();
      all.add(time(turns, oracle));
      table.times(subject.name(), all.getLast());
    }
    table.totals(all);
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

  private static <E extends Engine> E loaded(E engine, List<String> statements) {
    try {
      engine.execute(statements);
      return engine;
    } catch (BenchException failure) {
      engine.close();
      throw failure;
    }
  }
}
