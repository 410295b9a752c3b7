package io.sluice.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Searches for the hints with which a query moves the fewest bytes.
///
/// It tries every left-deep join order without a cross product, in each query block. From the best
/// few it then adds the stream hint that helps most, for as long as one does.
final class HintSearch {
  private static final Pattern SELECT = Pattern.compile("(?i)\\bSELECT\\b");
  private static final List<String> STREAM_HINTS =
      List.of("broadcast", "redistribute", "no broadcast", "no redistribute");
  private static final int STARTS = 3;

  /// @param block which `SELECT` of the text it follows
  private record Hint(int block, String text) {}

  record Trial(String sql, long bytes) {}

  private record Point(List<Hint> hints, Analysis plan, long bytes) {}

  private final Engine sluice;
  private final String sql;
  private final List<Integer> blockStarts;
  private final Map<String, Long> bytesOfPlans = new HashMap<>();
  private final Map<String, Point> points = new LinkedHashMap<>();
  private final long crossProducts;

  HintSearch(Engine sluice, String sql) {
    this.sluice = sluice;
    this.sql = sql;
    blockStarts = SELECT.matcher(sql).results().map(MatchResult::end).toList();
    crossProducts = crossProducts(Analysis.parse(explain(List.of())));
  }

  Trial best() {
    Point unhinted = visit(List.of()).orElseThrow();
    List<String> tables = tables(unhinted.plan());
    for (int block = 0; block < blockStarts.size(); block++) {
      for (String table : tables) {
        extendOrder(block, List.of(table), tables);
      }
    }
    Comparator<Point> byBytes = Comparator.comparingLong(Point::bytes);
    List<Point> starts =
        new ArrayList<>(points.values().stream().sorted(byBytes).limit(STARTS).toList());
    starts.add(unhinted);
    Point best = starts.stream().map(this::climb).min(byBytes).orElseThrow();
    return new Trial(hinted(best.hints()), best.bytes());
  }

  /// How many different plans it has run.
  int planCount() {
    return bytesOfPlans.size();
  }

  private void extendOrder(int block, List<String> order, List<String> tables) {
    for (String table : tables) {
      List<String> longer = Stream.concat(order.stream(), Stream.of(table)).toList();
      if (!order.contains(table)) {
        visit(List.of(new Hint(block, "leading(" + String.join(" ", longer) + ")")))
            .filter(
                point ->
                    point
                        .plan()
                        .operators()
                        .anyMatch(each -> Set.copyOf(tables(each)).equals(Set.copyOf(longer))))
            .ifPresent(_ -> extendOrder(block, longer, tables));
      }
    }
  }

  private Point climb(Point start) {
    Point best = start;
    Set<String> inputs = new LinkedHashSet<>();
    start
        .plan()
        .operators()
        .filter(each -> each.inputs().size() == 2)
        .flatMap(join -> join.inputs().stream())
        .forEach(input -> inputs.add(String.join(" ", tables(input))));
    for (int block = 0; block < blockStarts.size(); block++) {
      for (String input : inputs) {
        for (String kind : STREAM_HINTS) {
          List<Hint> hints = new ArrayList<>(start.hints());
          hints.add(new Hint(block, kind + "(" + input + ")"));
          long toBeat = best.bytes();
          best = visit(hints).filter(point -> point.bytes() < toBeat).orElse(best);
        }
      }
    }
    return best.bytes() < start.bytes() ? climb(best) : start;
  }

  /// Empty for a plan with a needless cross product, which might never end.
  private Optional<Point> visit(List<Hint> hints) {
    Answer explained = explain(hints);
    Analysis plan = Analysis.parse(explained);
    if (crossProducts(plan) > crossProducts) {
      return Optional.empty();
    }
    String shape = plan.inputs().toString();
    Point point = new Point(hints, plan, bytesOfPlans.computeIfAbsent(shape, _ -> run(hints)));
    points.putIfAbsent(shape, point);
    return Optional.of(point);
  }

  private long run(List<Hint> hints) {
    try {
      return Analysis.of(
              sluice,
              Case.query("hinted", Step.of(hinted(hints))).with("statement_timeout", "'3s'"))
          .bytesSent();
    } catch (BenchException failure) {
      // A plan that runs out of time or memory is not the best.
      if (String.valueOf(failure.getMessage()).matches("(?s)(57014|53200).*")) {
        return Long.MAX_VALUE;
      }
      throw failure;
    }
  }

  private Answer explain(List<Hint> hints) {
    return sluice.run(Step.of("EXPLAIN (COSTS OFF, FORMAT JSON) " + hinted(hints)));
  }

  private String hinted(List<Hint> hints) {
    StringBuilder text = new StringBuilder(sql);
    hints.stream()
        .collect(
            Collectors.groupingBy(
                Hint::block,
                TreeMap::new,
                Collectors.mapping(Hint::text, Collectors.joining(" ", " /*+ ", " */"))))
        .reversed()
        .forEach((block, comment) -> text.insert(blockStarts.get(block), comment));
    return text.toString();
  }

  private static List<String> tables(Analysis operator) {
    return operator
        .operators()
        .map(each -> each.text("Alias"))
        .filter(alias -> !alias.isEmpty())
        .distinct()
        .toList();
  }

  private static long crossProducts(Analysis plan) {
    return plan.operators()
        .filter(each -> each.text("Node Type").startsWith("Nested Loop"))
        .count();
  }
}
