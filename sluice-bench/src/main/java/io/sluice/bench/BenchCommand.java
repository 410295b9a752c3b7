package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// The command line of `./bench`.
@Command(
    name = "bench",
    description = "Times a workload on Sluice and DuckDB, and fails if their answers differ.",
    sortOptions = false,
    showDefaultValues = true)
final class BenchCommand implements Callable<Integer> {
  /// From here on, the tables of a DuckDB in memory would crowd out the other engines.
  private static final int LARGE_SCALE = 10;

  private static final Chart CHART =
      new Chart(Path.of(System.getProperty("sluice.root"), "sluice-bench", "target", "ratios"));

  enum WorkloadName {
    TPCH,
    TPCDS,
    CLICKS,
    GROUPS,
    JOINS,
    FILMS,
    WINDOWS,
    FLIGHTS,
    SHOP,
    BICYCLES,
    FRESH,
    LANGUAGE,
    CTE,
    FILES,
    FUNCTIONS,
    CLUSTER,
    TUNING,
    STORAGE,
    MEMORY,
    JDBC,
    START,
    SERVER,
    CHART
  }

  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "tpch, tpcds, clicks, groups, joins, films, windows, flights, shop, bicycles, fresh, language, cte, files, functions, cluster, tuning, storage, memory, jdbc, start or server. chart draws the ratios of the latest full runs.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  WorkloadName name = WorkloadName.TPCH;

  @Option(names = "--threads", paramLabel = "N", description = "Threads for each engine.")
  int threads = 2;

  @Option(names = "--scale", paramLabel = "FACTOR", description = "The size of the data.")
  double scale = 1;

  @Option(names = "--nodes", paramLabel = "N", description = "Sluice's data nodes.")
  int nodeCount = 1;

  @Option(names = "--runs", paramLabel = "N", description = "Warm runs, for the median.")
  int runs = 11;

  @Option(
      names = "--warm-up",
      paramLabel = "MS",
      description =
          "How long Sluice runs each case untimed, after the first run. Zero skips --settle too.")
  int warmUpMillis = 1000;

  @Option(
      names = "--settle",
      paramLabel = "SECONDS",
      description = "How long Sluice then goes round all cases, before any is timed.")
  int settlingSeconds = 30;

  @Option(names = "--only", split = ",", paramLabel = "CASE", description = "Run only these.")
  List<String> only = new ArrayList<>();

  @Option(names = "--parquet", description = "Query Parquet files, and load no tables.")
  boolean isOverParquet;

  @Option(names = "--sluice-only", description = "Leave out DuckDB, and so the checks of answers.")
  boolean isSluiceOnly;

  @Option(names = "--no-flags", description = "Give Sluice's JVM none of the launcher's flags.")
  boolean hasNoFlags;

  @Option(names = "--explain", description = "Print Sluice's EXPLAIN ANALYZE for each case.")
  boolean printsPlans;

  @Option(
      names = {"-J", "--jvm"},
      paramLabel = "OPTION",
      description = "An option for Sluice's JVM: -J-XX:StartFlightRecording=filename=run.jfr")
  List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean showsHelp;

  static void main(String[] arguments) {
    System.exit(
        new CommandLine(new BenchCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (failure, _, _) -> {
                  boolean isExplained = failure instanceof BenchException;
                  System.err.println("bench: " + (isExplained ? failure.getMessage() : failure));
                  return 1;
                })
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (threads < 1 || runs < 1 || warmUpMillis < 0 || !(scale > 0)) {
      throw new BenchException("--threads, --runs and --scale must be positive");
    }
    Path directory = Files.createTempDirectory("bench");
    var lab = new Laboratory(scale, method(), jvmOptions, directory, new Report(System.out));
    try {
      return switch (name) {
        case TPCH -> compare(new TpchWorkload(scale), directory);
        case TPCDS -> compare(new TpcdsWorkload(scale), directory);
        case CLICKS, GROUPS, JOINS, FILMS, WINDOWS, FLIGHTS, SHOP, BICYCLES, FRESH ->
            compare(new ScriptedWorkload(label(), scale), directory);
        case LANGUAGE -> compare(new LanguageWorkload(scale), directory);
        case CTE -> compare(new CteWorkload(scale), directory);
        case FILES -> compare(new FilesWorkload(scale), directory);
        case FUNCTIONS -> compare(new FunctionsWorkload(scale), directory);
        case CLUSTER -> conduct(new ClusterStudy(lab));
        case TUNING -> conduct(new TuningStudy(lab));
        case STORAGE -> conduct(new StorageStudy(lab));
        case MEMORY -> conduct(new MemoryStudy(lab));
        case JDBC -> conduct(new JdbcStudy(lab));
        case START -> conduct(new StartStudy(lab));
        case SERVER -> conduct(new ServerStudy(lab));
        case CHART -> {
          System.out.print(CHART.draw());
          yield 0;
        }
      };
    } finally {
      try (var files = Files.walk(directory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private int conduct(Study study) {
    study.run(selected(study.parts(), Function.identity()));
    return 0;
  }

  private int compare(Workload chosen, Path directory) throws IOException {
    Workload workload = isOverParquet ? new OverParquet(chosen) : chosen;
    List<Case> cases = selected(workload.cases(), Case::name);
    Map<Contender, EngineProcess> engines = new EnumMap<>(Contender.class);
    try {
      for (Contender contender : contenders()) {
        List<String> tables = contender.load(workload, nodeCount);
        System.err.println("Loading " + contender.title());
        var engine =
            new EngineProcess(
                contender,
                nodeCount,
                hasNoFlags ? jvmOptions : EngineProcess.afterLaunchers(jvmOptions),
                directory);
        engines.put(contender, engine);

        engine.execute(tables);
      }
      return run(cases, engines) ? 0 : 1;
    } finally {
      engines.values().forEach(EngineProcess::close);
    }
  }

  private List<Contender> contenders() {
    if (isSluiceOnly) {
      return List.of(Contender.SLUICE);
    }
    if (isOverParquet) {
      return List.of(Contender.SLUICE, Contender.DUCKDB_MEMORY);
    }
    return scale >= LARGE_SCALE
        ? List.of(Contender.SLUICE, Contender.DUCKDB_FILE)
        : List.of(Contender.SLUICE, Contender.DUCKDB_MEMORY, Contender.DUCKDB_FILE);
  }

  private String label() {
    return name.toString().toLowerCase(Locale.ROOT);
  }

  private Benchmark.Method method() {
    return new Benchmark.Method(threads, warmUpMillis, runs, printsPlans);
  }

  private <T> List<T> selected(List<T> cases, Function<T, String> nameOf) {
    List<String> names = cases.stream().map(nameOf).toList();
    if (!names.containsAll(only)) {
      throw new BenchException("--only takes some of " + String.join(",", names));
    }
    return cases.stream()
        .filter(one -> only.isEmpty() || only.contains(nameOf.apply(one)))
        .toList();
  }

  private boolean run(List<Case> cases, Map<Contender, EngineProcess> engines) throws IOException {
    var benchmark = new Benchmark(engines, method());
    List<Measurement> measurements =
        benchmark.time(cases, Duration.ofSeconds(warmUpMillis == 0 ? 0 : settlingSeconds));
    Map<Contender, OptionalLong> peaks = new EnumMap<>(Contender.class);
    engines.forEach((contender, engine) -> peaks.put(contender, engine.peakBytes()));

    Engine oracle =
        engines.getOrDefault(Contender.DUCKDB_MEMORY, engines.get(Contender.DUCKDB_FILE));
    boolean isFaultless = true;
    for (Measurement measurement : measurements) {
      if (oracle != null && measurement.fault == null) {
        benchmark.verify(measurement, oracle);
      }
      if (measurement.fault != null) {
        System.err.println(measurement.subject.name() + ": " + measurement.fault);
        isFaultless = false;
      }
    }
    System.out.printf(
        "Workload `%s`, scale %s, threads %s, nodes %s, Java %s, processors %s. Times are medians"
            + " of %s warm runs. A ratio above 1 means that Sluice is the faster.%n%n",
        label() + (isOverParquet ? " --parquet" : ""),
        scale,
        threads,
        nodeCount,
        Runtime.version(),
        Runtime.getRuntime().availableProcessors(),
        runs);
    var report = new Report(System.out);
    report.printTimes(measurements, oracle != null);
    report.printPeaks(peaks);
    boolean isUsual =
        only.isEmpty()
            && scale == 1
            && nodeCount == 1
            && threads == 2
            && settlingSeconds > 0
            && warmUpMillis > 0
            && !hasNoFlags
            && !isOverParquet;
    if (isUsual && isFaultless && oracle != null) {
      CHART.keep(label(), measurements);
    }
    return isFaultless;
  }
}
