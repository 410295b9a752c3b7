package io.sluice.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/// Draws the latest ratios to DuckDB as a picture, with a dot for each query.
record Chart(Path folder) {
  private static final List<String> WORKLOADS =
      List.of(
          "tpch",
          "tpcds",
          "clicks",
          "groups",
          "joins",
          "films",
          "windows",
          "flights",
          "shop",
          "bicycles",
          "fresh");
  private static final int LEFT = 90;
  private static final int ROW = 30;
  private static final int PER_DOUBLING = 90;
  private static final double LEAST = 0.25;
  private static final double GREATEST = 16;
  private static final int WIDTH = 720;

  void keep(String workload, List<Measurement> measurements) throws IOException {
    Files.write(
        Files.createDirectories(folder).resolve(workload),
        measurements.stream().flatMap(each -> each.ratio().stream()).map(String::valueOf).toList());
  }

  String draw() throws IOException {
    List<String> kept =
        WORKLOADS.stream().filter(name -> Files.exists(folder.resolve(name))).toList();
    int bottom = ROW * (kept.size() + 1);
    StringBuilder svg = new StringBuilder();
    add(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
        WIDTH,
        bottom + ROW);
    add(
        svg,
        "<rect width='100%%' height='100%%' fill='white'/><text x='%d' y='18'>Sluice's speed over DuckDB's: each query, and the geometric mean</text>",
        LEFT);
    for (double ratio = LEAST; ratio <= GREATEST; ratio *= 2) {
      add(
          svg,
          "<path d='M%.0f %dV%d' stroke='%s'/><text x='%1$.0f' y='%5$d' text-anchor='middle'>%6$sx</text>",
          x(ratio),
          ROW,
          bottom,
          ratio == 1 ? "#444" : "#ddd",
          bottom + 18,
          BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString());
    }
    for (int row = 0; row < kept.size(); row++) {
      int y = ROW * (row + 1) + ROW / 2;
      List<Double> ratios =
          Files.readAllLines(folder.resolve(kept.get(row))).stream().map(Double::valueOf).toList();
      ratios.forEach(
          ratio ->
              add(
                  svg,
                  "<circle cx='%.0f' cy='%d' r='4' fill='%s' opacity='.45'/>",
                  x(ratio),
                  y,
                  ratio < 1 ? "#c2410c" : "#1d4ed8"));
      double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElse(0));
      add(
          svg,
          "<path d='M%.0f %dv22' stroke='black' stroke-width='3'/><text x='8' y='%d'>%s</text><text x='%d' y='%3$d' font-weight='bold'>%6$.1fx</text>",
          x(mean),
          y - 11,
          y + 4,
          kept.get(row),
          WIDTH - 60,
          mean);
    }
    return svg.append("</svg>\n").toString();
  }

  private static double x(double ratio) {
    return LEFT + PER_DOUBLING * Math.log(Math.clamp(ratio, LEAST, GREATEST) / LEAST) / Math.log(2);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void add(StringBuilder svg, String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
