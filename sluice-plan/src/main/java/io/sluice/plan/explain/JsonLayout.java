package io.sluice.plan.explain;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// PostgreSQL's JSON, in which an operator's CTEs and inputs are its `Plans`.
final class JsonLayout {
  private final StringBuilder json = new StringBuilder();

  private JsonLayout() {}

  static Map<String, Object> members(Entry entry) {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("Node Type", entry.heading().type());
    members.putAll(entry.heading().names());
    if (entry.estimatedRows() != null) {
      members.put("Plan Rows", entry.estimatedRows());
    }
    PerNode rows = entry.rows();
    if (rows != null) {
      members.put("Actual Rows", rows.total());
      members.put("Rows Per Node", rows.amounts());
    }
    PerNode nanos = entry.cpuNanos();
    if (nanos != null) {
      members.put("Time", Units.milliseconds(nanos.total()));
      members.put("Time Per Node", nanos.amounts().stream().map(Units::milliseconds).toList());
    }
    members.putAll(entry.facts());
    List<Entry> children = entry.children();
    if (!children.isEmpty()) {
      members.put("Plans", children.stream().map(JsonLayout::members).toList());
    }
    return members;
  }

  /// Takes maps, lists, strings and numbers.
  static String write(Object value) {
    JsonLayout layout = new JsonLayout();
    layout.append(value, "\n");
    return layout.json.toString();
  }

  private void append(Object value, String newLine) {
    String inner = newLine + "  ";
    switch (value) {
      case Map<?, ?> members -> {
        String separator = "{";
        for (Map.Entry<?, ?> member : members.entrySet()) {
          json.append(separator).append(inner);
          appendString(String.valueOf(member.getKey()));
          json.append(": ");
          append(requireNonNull(member.getValue()), inner);
          separator = ",";
        }
        json.append(newLine).append('}');
      }
      case List<?> items -> {
        boolean isNested = items.stream().anyMatch(Map.class::isInstance);
        json.append('[').append(isNested ? inner : "");
        for (int i = 0; i < items.size(); i++) {
          json.append(i == 0 ? "" : isNested ? "," + inner : ", ");
          append(requireNonNull(items.get(i)), inner);
        }
        json.append(isNested ? newLine : "").append(']');
      }
      case String text -> appendString(text);
      default -> json.append(value);
    }
  }

  private void appendString(String text) {
    json.append('"');
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' ') {
        json.append("\\u%04x".formatted((int) next));
      } else {
        json.append(next == '"' || next == '\\' ? "\\" : "").append(next);
      }
    }
    json.append('"');
  }
}
