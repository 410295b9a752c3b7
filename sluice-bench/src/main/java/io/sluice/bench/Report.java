package io.sluice.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/// Prints measurements as Markdown.
final class Report {
  private final PrintStream out;

  Report(PrintStream out) {
    this.out = out;
  }

  /// A table whose rows are printed as they come.
  final class Table {
    void row(Object... cells) {
      printRow(
          Arrays.stream(cells)
              .map(cell -> cell instanceof Double value ? format("%.2f", value) : cell.toString())
              .toArray(String[]::new));
    }

    /// Closes a table of times that are followed by the ratio of the first to each other.
    void totals(List<double[]> times) {
      int width = times.getFirst().length;
      times(
          "Total",
          IntStream.range(0, width)
              .mapToDouble(column -> times.stream().mapToDouble(row -> row[column]).sum())
              .toArray());
      times(
          "Geometric mean",
          IntStream.range(0, width)
              .mapToDouble(
                  column ->
                      Math.exp(
                          times.stream().mapToDouble(row -> Math.log(row[column])).sum()
                              / times.size()))
              .toArray());
    }

    /// The times, and the ratio of the first to each other.
    void times(String name, double[] times) {
      List<Object> cells = new ArrayList<>(List.of(name));
      Arrays.stream(times).forEach(cells::add);
      Arrays.stream(times).skip(1).forEach(time -> cells.add(times[0] / time));
      row(cells.toArray());
    }
  }

  Table table(String title, String... headings) {
    out.println("\n" + title + ":\n");
    printRow(headings);
    out.println("|---" + "|--:".repeat(headings.length - 1) + "|");
    return new Table();
  }

  void printTimes(List<Measurement> measurements, boolean wasChecked) {
    out.println(
        "| Case | Sluice, ms | Baseline, ms | Ratio | First run: Sluice, ms"
            + " | First run: baseline, ms | Baseline | Answer |");
    out.println("|---|--:|--:|--:|--:|--:|---|---|");
    for (Measurement measurement : measurements) {
      Optional<Measurement.Series> sluice = measurement.series.stream().findFirst();
      Optional<Measurement.Series> baseline = measurement.baseline();
      printRow(
          measurement.subject.name(),
          millis(sluice.map(Measurement.Series::medianNanos)),
          millis(baseline.map(Measurement.Series::medianNanos)),
          measurement.ratio().map(ratio -> format("%.2f", ratio)).orElse(""),
          millis(sluice.map(Measurement.Series::firstNanos)),
          millis(baseline.map(Measurement.Series::firstNanos)),
          baseline.map(Measurement.Series::title).orElse(""),
          measurement.fault != null ? "FAILED" : wasChecked ? "DuckDB's" : "not checked");
    }
    out.println();
    printGeometricMean(measurements);
    for (Measurement measurement : measurements) {
      if (!measurement.planFacts.isEmpty()) {
        out.println(
            "- " + measurement.subject.name() + ": " + String.join(", ", measurement.planFacts));
      }
    }
    if (measurements.stream().anyMatch(measurement -> !measurement.planFacts.isEmpty())) {
      out.println();
    }
  }

  void printPeaks(Map<Contender, OptionalLong> peakBytes) {
    out.println("| Process | Peak memory, MB |\n|---|--:|");
    peakBytes.forEach(
        (contender, bytes) ->
            printRow(
                contender.title(),
                bytes.isPresent() ? format("%.0f", bytes.getAsLong() / 1e6) : "unknown"));
    out.println(
        "\nPeak memory is the most that was resident (Linux's `VmHWM`) in the engine's own process,"
            + " its JVM included, from loading the tables to the last timed run.");
  }

  private void printGeometricMean(List<Measurement> measurements) {
    List<Measurement> compared =
        measurements.stream()
            .filter(
                one ->
                    one.fault == null && one.subject.isAgainstDuckDb() && one.ratio().isPresent())
            .toList();
    if (!compared.isEmpty()) {
      out.println(
          "Geometric mean of the %s ratios to DuckDB: **%s**, and %s for the first runs.\n"
              .formatted(
                  compared.size(),
                  mean(compared, one -> one.ratio().orElseThrow()),
                  mean(
                      compared,
                      one ->
                          (double) one.baseline().orElseThrow().firstNanos()
                              / one.series.getFirst().firstNanos())));
    }
    List<Measurement> timed = measurements.stream().filter(one -> one.fault == null).toList();
    if (!timed.isEmpty()) {
      out.println(
          "Geometric mean of Sluice's times: %s ms.\n"
              .formatted(mean(timed, one -> one.series.getFirst().medianNanos() / 1e6)));
    }
  }

  private static String mean(List<Measurement> measurements, ToDoubleFunction<Measurement> figure) {
    return format(
        "%.2f",
        Math.exp(measurements.stream().mapToDouble(figure).map(Math::log).average().orElseThrow()));
  }

  private void printRow(String... cells) {
    out.println("| " + String.join(" | ", cells) + " |");
  }

  private static String millis(Optional<? extends Number> nanos) {
    return nanos.map(value -> format("%.1f", value.doubleValue() / 1e6)).orElse("");
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
