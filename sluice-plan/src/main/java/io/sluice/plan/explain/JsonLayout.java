package io.sluice.plan.explain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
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
    Entry.ActualRows actual = entry.actualRows();
    if (actual != null) {
      members.put("Actual Rows", actual.total());
      members.put("Rows Per Node", actual.perNode());
    }
    members.putAll(entry.facts());
    List<Entry> children = new ArrayList<>(entry.ctes());
    children.addAll(entry.inputs());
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
