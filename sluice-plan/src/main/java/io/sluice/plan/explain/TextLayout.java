package io.sluice.plan.explain;

import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
    addLine(indent, arrow + entry.heading().type() + entry.heading().subject() + counts);
    int inner = indent + arrow.length() + 2;
    entry.facts().forEach((label, value) -> addLine(inner, label + ": " + fact(value)));
    entry.ctes().forEach(cte -> add(cte, inner, "", ""));
    entry.inputs().forEach(input -> add(input, inner, ARROW, rowCounts(input)));
  }

  /// A line break in a name or a literal must not pass for a line of the plan.
  private void addLine(int indent, String text) {
    lines.add(" ".repeat(indent) + text.replace("\n", "\\n").replace("\r", "\\r"));
  }

  private static String fact(Object value) {
    return value instanceof List<?> items
        ? items.stream().map(String::valueOf).collect(Collectors.joining(", "))
        : value.toString();
  }

  private static String rowCounts(Entry entry) {
    List<String> counts = new ArrayList<>();
    if (entry.estimatedRows() != null) {
      counts.add("(rows=" + entry.estimatedRows() + ")");
    }
    Entry.ActualRows actual = entry.actualRows();
    if (actual != null) {
      counts.add(actual.wasExecuted() ? actualCount(actual) : "(never executed)");
    }
    return counts.isEmpty() ? "" : "  " + String.join(" ", counts);
  }

  private static String actualCount(Entry.ActualRows rows) {
    String range =
        rows.site() == Site.ALL_NODES
            ? " [" + Collections.min(rows.perNode()) + "," + Collections.max(rows.perNode()) + "]"
            : "";
    return "(actual rows=" + rows.total() + range + ")";
  }
}
