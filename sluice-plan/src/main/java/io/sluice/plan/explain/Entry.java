package io.sluice.plan.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One operator as it is shown, in any layout.
///
/// @param operators the indexes of the plan's operators that it stands for
/// @param rows null without `ANALYZE`
/// @param cpuNanos null without `TIMING`
/// @param facts its labelled lines; a value is a string, a number or a list of strings
/// @param ctes the CTEs that are defined at this operator
record Entry(
    Heading heading,
    List<Integer> operators,
    @Nullable Long estimatedRows,
    @Nullable PerNode rows,
    @Nullable PerNode cpuNanos,
    boolean wasExecuted,
    Map<String, Object> facts,
    List<Entry> ctes,
    List<Entry> inputs) {
  /// @param subject what follows the type in text, such as ` on sales s`
  /// @param names the same in JSON
  record Heading(String type, String subject, Map<String, String> names) {
    static Heading of(String type) {
      return new Heading(type, "", Map.of());
    }

    String text() {
      return type + subject;
    }
  }

  Entry withCte(Entry cte) {
    List<Entry> all = new ArrayList<>(List.of(cte));
    all.addAll(ctes);
    return new Entry(
        heading, operators, estimatedRows, rows, cpuNanos, wasExecuted, facts, all, inputs);
  }

  /// Its CTEs, and then its inputs.
  List<Entry> children() {
    return Stream.concat(ctes.stream(), inputs.stream()).toList();
  }
}
