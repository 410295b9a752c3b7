package io.sluice.engine;

import java.util.ArrayList;
import java.util.List;

/// The joins, streams and tables of a plan, on one line: `Hash Join(t1, r(t2))`.
///
/// `r` redistributes, `b` broadcasts, `one` sends to one node, `g` gathers below a join, `s` splits
/// a replica, and `n` is the stream of `NOT IN`.
final class JoinShape {
  private static final String ARROW = "->  ";

  private final List<String> lines;
  private int at;

  private JoinShape(List<String> lines) {
    this.lines = lines;
  }

  static String of(TestDatabase db, String sql) {
    List<String> lines = new ArrayList<>(db.rows("EXPLAIN (COSTS OFF) " + sql));
    lines.removeIf(line -> line.startsWith("Plan: "));
    return new JoinShape(lines).operator(false);
  }

  private String operator(boolean isBelowJoin) {
    int depth = lines.get(at).indexOf(ARROW);
    String heading = lines.get(at++).replace(ARROW, "").strip();
    boolean isJoin = heading.endsWith(" Join") || heading.equals("Nested Loop");
    boolean hasOneConsumer = false;
    while (at < lines.size() && !lines.get(at).contains(ARROW)) {
      hasOneConsumer |= lines.get(at++).contains("Consumer: ");
    }
    List<String> inputs = new ArrayList<>();
    while (at < lines.size() && lines.get(at).indexOf(ARROW) > depth) {
      inputs.add(operator(isBelowJoin || isJoin));
    }
    if (inputs.isEmpty()) {
      return heading.substring(heading.lastIndexOf(' ') + 1);
    }
    String name =
        switch (heading) {
          case "Streaming (type: REDISTRIBUTE)", "Streaming (type: PART REDISTRIBUTE PART LOCAL)" ->
              "r";
          case "Streaming (type: BROADCAST)" -> hasOneConsumer ? "one" : "b";
          case "Streaming (type: PART REDISTRIBUTE PART BROADCAST)" -> "n";
          case "Streaming (type: GATHER)" -> isBelowJoin ? "g" : "";
          case "Own Share", "Streaming (type: ROUNDROBIN)" -> "s";
          default -> isJoin || heading.startsWith("Streaming") ? heading : "";
        };
    String below = String.join(", ", inputs);
    return name.isEmpty() ? below : name + "(" + below + ")";
  }
}
