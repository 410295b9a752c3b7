package io.sluice.plan.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/// PostgreSQL's indented text, with an arrow before each input.
final class TextLayout {
  private static final String ARROW = "->  ";

  private final List<String> lines = new ArrayList<>();

  private TextLayout() {}

  static List<String> lines(Entry root) {
    TextLayout layout = new TextLayout();
    layout.add(root, 0, "", rowCounts(root));
    return layout.lines;
  }

  private void add(Entry entry, int indent, String arrow, String counts) {
    addLine(indent, arrow + entry.heading().text() + counts);
    int inner = indent + arrow.length() + 2;
    entry.facts().forEach((label, value) -> addLine(inner, label + separator(label) + fact(value)));
    entry.ctes().forEach(cte -> add(cte, inner, "", ""));
    entry.inputs().forEach(input -> add(input, inner, ARROW, rowCounts(input)));
  }

  private void addLine(int indent, String text) {
    lines.add(" ".repeat(indent) + text);
  }

  /// One label reads on into its value, as in GaussDB.
  static String separator(String label) {
    return label.equals(OperatorLabels.SKEW_SOURCE) ? " " : ": ";
  }

  static String fact(Object value) {
    return value instanceof List<?> items
        ? items.stream().map(String::valueOf).collect(Collectors.joining(", "))
        : value.toString();
  }

  private static String rowCounts(Entry entry) {
    List<String> counts = new ArrayList<>();
    if (entry.estimatedRows() != null) {
      counts.add("(rows=" + entry.estimatedRows() + ")");
    }
    PerNode rows = entry.rows();
    PerNode nanos = entry.cpuNanos();
    if (rows != null && !entry.wasExecuted()) {
      counts.add("(never executed)");
    } else if (rows != null) {
      counts.add("(actual rows=" + withRange(rows, Long::toString) + ")");
      if (nanos != null) {
        counts.add(
            "(time=" + withRange(nanos, each -> Units.milliseconds(each).toString()) + " ms)");
      }
    }
    return counts.isEmpty() ? "" : "  " + String.join(" ", counts);
  }

  private static String withRange(PerNode amounts, LongFunction<String> format) {
    String total = format.apply(amounts.total());
    return amounts.nodes().size() > 1
        ? "%s [%s,%s]".formatted(total, format.apply(amounts.min()), format.apply(amounts.max()))
        : total;
  }
}
