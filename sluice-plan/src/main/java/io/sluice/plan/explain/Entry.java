package io.sluice.plan.explain;

import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One operator as it is shown, in either layout.
///
/// @param facts its labelled lines; a value is a string, a number or a list of strings
/// @param ctes the CTEs that are defined at this operator
record Entry(
    Heading heading,
    @Nullable Long estimatedRows,
    @Nullable ActualRows actualRows,
    Map<String, Object> facts,
    List<Entry> ctes,
    List<Entry> inputs) {
  /// @param subject what follows the type in text, such as ` on sales s`
  /// @param names the same in JSON
  record Heading(String type, String subject, Map<String, String> names) {
    static Heading of(String type) {
      return new Heading(type, "", Map.of());
    }
  }

  /// @param perNode for each data node, or for the coordinator alone
  record ActualRows(List<Long> perNode, Site site, boolean wasExecuted) {
    long total() {
      return perNode.stream().mapToLong(Long::longValue).sum();
    }
  }

  Entry withCte(Entry cte) {
    List<Entry> all = new ArrayList<>(List.of(cte));
    all.addAll(ctes);
    return new Entry(heading, estimatedRows, actualRows, facts, all, inputs);
  }
}
