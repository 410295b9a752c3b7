package io.sluice.bench;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// What `EXPLAIN (ANALYZE, FORMAT JSON)` says of a statement, or of one of its operators.
record Analysis(Map<?, ?> members) {
  static Analysis of(Engine sluice, Case subject) {
    return parse(
        sluice.run(subject, Step.of("EXPLAIN (ANALYZE, FORMAT JSON) " + subject.timed().sql())));
  }

  static Analysis parse(Answer explained) {
    try (JsonParser parser = new JsonFactory().createParser(explained.text())) {
      parser.nextToken();
      return new Analysis((Map<?, ?>) ((List<?>) read(parser)).getFirst());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  String text(String name) {
    return members.containsKey(name) ? String.valueOf(members.get(name)) : "";
  }

  List<Analysis> inputs() {
    return members.get("Plan") instanceof Map<?, ?> root
        ? List.of(new Analysis(root))
        : list("Plans").stream().map(input -> new Analysis((Map<?, ?>) input)).toList();
  }

  /// This one and all below it.
  Stream<Analysis> operators() {
    return Stream.concat(Stream.of(this), inputs().stream().flatMap(Analysis::operators));
  }

  long bytesSent() {
    return operators()
        .mapToLong(
            each -> each.members.get("Bytes Sent") instanceof Number bytes ? bytes.longValue() : 0)
        .sum();
  }

  /// The most rows that all the operators of one node put out. The coordinator counts as a node.
  long busiestRows() {
    Map<Integer, Double> rows = new HashMap<>();
    operators()
        .map(each -> each.numbers("Rows Per Node"))
        .forEach(
            perNode -> {
              for (int node = 0; node < perNode.length; node++) {
                rows.merge(perNode.length == 1 ? -1 : node, perNode[node], Double::sum);
              }
            });
    return Math.round(Collections.max(rows.values()));
  }

  /// The rows on the busiest node over the mean, for the most uneven of the operators that put out
  /// at least a quarter as many rows as the largest.
  double imbalance(int nodeCount) {
    List<DoubleSummaryStatistics> rows =
        operators()
            .map(each -> Arrays.stream(each.numbers("Rows Per Node")).summaryStatistics())
            .toList();
    double largest = rows.stream().mapToDouble(DoubleSummaryStatistics::getSum).max().orElseThrow();
    return rows.stream()
        .filter(each -> each.getSum() >= largest / 4)
        .mapToDouble(each -> each.getMax() * nodeCount / each.getSum())
        .max()
        .orElseThrow();
  }

  /// In milliseconds.
  double busiestCpuTime() {
    double coordinator =
        members.get("Coordinator CPU Time") instanceof Number time ? time.doubleValue() : 0;
    return Arrays.stream(numbers("CPU Time Per Node")).reduce(coordinator, Math::max);
  }

  private double[] numbers(String name) {
    return list(name).stream().mapToDouble(number -> ((Number) number).doubleValue()).toArray();
  }

  private List<?> list(String name) {
    return members.get(name) instanceof List<?> items ? items : List.of();
  }

  private static Object read(JsonParser parser) throws IOException {
    if (parser.isExpectedStartObjectToken()) {
      Map<String, Object> members = new HashMap<>();
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        members.put(name, read(parser));
      }
      return members;
    }
    if (parser.isExpectedStartArrayToken()) {
      List<Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return items;
    }
    return parser.currentToken().isNumeric() ? parser.getNumberValue() : parser.getText();
  }
}
