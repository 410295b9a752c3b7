package io.sluice.engine;

import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// What EXPLAIN ANALYZE says of a query's topmost join.
record JoinProfile(String json) {
  private static final Pattern ROWS_PER_NODE = Pattern.compile("\"Rows Per Node\": \\[([^]]*)]");

  static JoinProfile of(TestDatabase db, String query) {
    return new JoinProfile(String.join("\n", db.rows("EXPLAIN (ANALYZE, FORMAT JSON) " + query)));
  }

  List<String> values(String label) {
    return Pattern.compile("\"" + label + "\": \"?([^\",\n]*)")
        .matcher(json)
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  List<String> streamTypes() {
    return values("Node Type").stream()
        .filter(type -> type.startsWith("Streaming"))
        .map(type -> type.substring(type.indexOf(':') + 2, type.length() - 1))
        .toList();
  }

  long bytesSent() {
    return values("Bytes Sent").stream().mapToLong(Long::parseLong).sum();
  }

  /// The busiest node's rows over the mean, for the join's result or its probe side if that is
  /// worse.
  double skew() {
    return ROWS_PER_NODE
        .matcher(json.substring(json.indexOf("Join\"")))
        .results()
        .limit(2)
        .mapToDouble(JoinProfile::busiestOverMean)
        .max()
        .orElseThrow();
  }

  private static double busiestOverMean(MatchResult rowsPerNode) {
    var rows =
        Arrays.stream(rowsPerNode.group(1).split(", "))
            .mapToLong(Long::parseLong)
            .summaryStatistics();
    return (double) rows.getMax() / rows.getAverage();
  }
}
