package io.sluice.bench;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// A database in a directory: loading it, its size, reading it, and committing to it.
record StorageStudy(Laboratory lab) implements Study {
  @Override
  public List<String> parts() {
    return List.of("load", "warm", "commits", "keys");
  }

  @Override
  public void run(List<String> parts) {
    Workload workload = new TpchWorkload(lab.scale());
    if (parts.contains("load")) {
      load(workload);
    }
    if (parts.contains("warm")) {
      warm(workload);
    }
    if (parts.contains("commits")) {
      new SmallCommits(lab).run();
    }
    if (parts.contains("keys")) {
      new KeyedTables(lab).run();
    }
  }

  /// The size is that after the first load. Each later one follows a drop of all tables.
  private void load(Workload workload) {
    List<String> load =
        workload.tables(false).stream().filter(sql -> sql.startsWith("CREATE TABLE")).toList();
    try (EngineProcess sluice = lab.start(Contender.SLUICE_DIRECTORY, 1);
        EngineProcess duckDb = lab.start(Contender.DUCKDB_FILE, 1)) {
      double[] first = {loadMillis(sluice, load), loadMillis(duckDb, load)};
      duckDb.execute(List.of("CHECKPOINT"));
      double[] megabytes = {storedBytes(sluice) / 1e6, storedBytes(duckDb) / 1e6};
      double[][] later = new double[2][lab.method().runs()];
      for (int run = 0; run < lab.method().runs(); run++) {
        later[0][run] = loadMillis(sluice, load);
        later[1][run] = loadMillis(duckDb, load);
      }
      for (Case subject : workload.cases().subList(0, 10)) {
        new Expectation(duckDb, subject.timed()).require(sluice.run(subject.timed()));
      }
      Report.Table table =
          lab.report()
              .table("Loading TPC-H from Parquet", "", "Sluice", "DuckDB", "DuckDB over Sluice");
      double[] warm = {median(later[0]), median(later[1])};
      table.row("Time, ms", warm[0], warm[1], warm[1] / warm[0]);
      table.row("First load, ms", first[0], first[1], first[1] / first[0]);
      table.row("Size, MB", megabytes[0], megabytes[1], megabytes[1] / megabytes[0]);
    }
  }

  private void warm(Workload workload) {
    try (Engine disk = lab.process(Contender.SLUICE_DIRECTORY, workload, 1);
        Engine memory = lab.process(workload, 1);
        Engine oracle = lab.oracle(workload)) {
      lab.compare(
          "Warm TPC-H queries",
          workload.cases(),
          List.of(new Laboratory.Side("Directory", disk), new Laboratory.Side("Memory", memory)),
          oracle);
    }
  }

  private static double loadMillis(Engine engine, List<String> load) {
    TpchTable.getTables()
        .forEach(table -> engine.run(Step.of("DROP TABLE IF EXISTS " + table.getTableName())));
    return load.stream().mapToLong(sql -> engine.run(Step.of(sql)).nanos()).sum() / 1e6;
  }

  private static long storedBytes(EngineProcess engine) {
    try (Stream<Path> files = Files.walk(engine.scratch())) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
