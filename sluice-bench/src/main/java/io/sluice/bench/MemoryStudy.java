package io.sluice.bench;

import java.util.List;
import java.util.regex.Pattern;

/// Queries over far more data than `memory_limit`.
record MemoryStudy(Laboratory lab) implements Study {
  private static final String TPCH_LIMIT = "SET memory_limit = '512MB'";
  private static final long SPILL_LIMIT_BYTES = 64 << 20;
  private static final Pattern WRITTEN = Pattern.compile("Sp(?:ill|ool)ed Bytes: (\\d+)");

  @Override
  public List<String> parts() {
    return List.of("tpch", "spill");
  }

  @Override
  public void run(List<String> parts) {
    if (parts.contains("tpch")) {
      tpch();
    }
    if (parts.contains("spill")) {
      spill();
    }
  }

  /// Sluice loads under the limit too.
  private void tpch() {
    Workload workload = new TpchWorkload(10 * lab.scale());
    try (EngineProcess sluice = lab.start(Contender.SLUICE_DIRECTORY, 1);
        EngineProcess duckDb = lab.start(Contender.DUCKDB_FILE, 1);
        AnonymousMemory resident = new AnonymousMemory(sluice)) {
      sluice.execute(List.of(TPCH_LIMIT));
      sluice.execute(Contender.SLUICE_DIRECTORY.load(workload, 1));
      duckDb.execute(Contender.DUCKDB_FILE.load(workload, 1));
      duckDb.execute(List.of(TPCH_LIMIT));
      lab.compare(
          "TPC-H at scale factor %s, with %s".formatted(10 * lab.scale(), TPCH_LIMIT),
          workload.cases(),
          List.of(new Laboratory.Side("DuckDB", duckDb), new Laboratory.Side("Sluice", sluice)),
          duckDb);
      lab.report()
          .table("The most anonymous memory that was resident", "Process", "MB")
          .row("Sluice", resident.peakBytes() >> 20);
    }
  }

  private void spill() {
    SpillWorkload workload = new SpillWorkload((long) (10 * SPILL_LIMIT_BYTES * lab.scale()));
    String limit = "'%dkB'".formatted((long) (SPILL_LIMIT_BYTES * lab.scale()) >> 10);
    Report.Table table =
        lab.report()
            .table(
                "Ten times a memory_limit of " + limit,
                "Case",
                "Under the limit, ms",
                "In memory, ms",
                "Ratio",
                "Temporary files, MB");
    try (Engine limited = lab.process(Contender.SLUICE_DIRECTORY, workload, 1);
        Engine free = lab.process(Contender.SLUICE_DIRECTORY, workload, 1);
        Engine oracle = lab.oracle(workload)) {
      limited.execute(List.of("SET memory_limit = " + limit));
      for (Case subject : workload.cases()) {
        double[] millis =
            lab.time(
                List.of(
                    new Benchmark.Turn("limited", limited, subject, true),
                    new Benchmark.Turn("free", free, subject, true)),
                oracle);
        String plan = limited.run(Step.of("EXPLAIN ANALYZE " + subject.timed().sql())).text();
        long bytes =
            WRITTEN.matcher(plan).results().mapToLong(each -> Long.parseLong(each.group(1))).sum();
        table.row(subject.name(), millis[0], millis[1], millis[0] / millis[1], bytes >> 20);
      }
    }
  }
}
