package io.sluice.plan.explain;

import io.sluice.plan.Plan;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A plan as `EXPLAIN` shows it, in PostgreSQL's layouts.
///
/// @param estimatedRows by index in [Plans#preorder]; null for `COSTS OFF`
/// @param run null without `ANALYZE`
public record Explanation(
    Plan plan, int nodeCount, @Nullable List<Double> estimatedRows, @Nullable Run run) {
  /// What the plan did. An operator may have no profile on a node.
  public record Run(
      List<OperatorProfile> profiles, long planningNanos, long executionNanos, long peakBytes) {}

  public List<String> text() {
    List<String> lines = new ArrayList<>();
    if (nodeCount > 1) {
      lines.add("Plan: STREAM");
    }
    lines.addAll(TextLayout.lines(new Outliner(this).outline()));
    if (run != null) {
      lines.add("Planning Time: " + milliseconds(run.planningNanos()) + " ms");
      lines.add("Execution Time: " + milliseconds(run.executionNanos()) + " ms");
      lines.add("Peak Memory: " + kilobytes(run.peakBytes()) + " kB");
    }
    return lines;
  }

  public String json() {
    Map<String, Object> statement = new LinkedHashMap<>();
    if (nodeCount > 1) {
      statement.put("Plan Kind", "STREAM");
    }
    statement.put("Plan", JsonLayout.members(new Outliner(this).outline()));
    if (run != null) {
      statement.put("Planning Time", milliseconds(run.planningNanos()));
      statement.put("Execution Time", milliseconds(run.executionNanos()));
      statement.put("Peak Memory", kilobytes(run.peakBytes()));
    }
    return JsonLayout.write(List.of(statement));
  }

  private static BigDecimal milliseconds(long nanos) {
    return BigDecimal.valueOf(nanos, 6).setScale(3, RoundingMode.HALF_UP);
  }

  private static long kilobytes(long bytes) {
    return Math.ceilDiv(bytes, 1024);
  }
}
