package io.sluice.plan.explain;

import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A plan as `EXPLAIN` shows it: in PostgreSQL's layouts, or as a picture.
///
/// @param members the lasting id of each node that the plan numbers
/// @param estimates by index in `Plans.preorder`
/// @param run null without `ANALYZE`
public record Explanation(
    PlacedPlan placed,
    List<Integer> members,
    @Nullable List<Estimate> estimates,
    @Nullable Run run,
    Options options) {
  /// What the plan did. An operator may have no profile on a node.
  public record Run(
      List<OperatorProfile> profiles,
      long planningNanos,
      long executionNanos,
      long peakBytes,
      List<Finding> findings) {}

  /// @param verbose whether a Data Node Scan shows its operators even if they have not run
  /// @param costs whether each operator shows its estimated rows
  /// @param timing whether each operator of a run shows its time
  /// @param summary whether a run shows the whole statement's time and memory
  public record Options(boolean verbose, boolean costs, boolean timing, boolean summary) {}

  public Explanation(
      PlacedPlan placed,
      List<Integer> members,
      @Nullable List<Estimate> estimates,
      @Nullable Run run) {
    this(placed, members, estimates, run, new Options(false, true, true, true));
  }

  /// Of a plan that runs on all nodes.
  public Explanation(
      Plan plan, int nodeCount, @Nullable List<Estimate> estimates, @Nullable Run run) {
    this(
        new PlacedPlan(
            nodeCount == 1 ? PlacedPlan.Kind.LOCAL : PlacedPlan.Kind.STREAM,
            plan,
            IntStream.range(0, nodeCount).boxed().toList(),
            Map.of(),
            null),
        IntStream.range(0, nodeCount).boxed().toList(),
        estimates,
        run);
  }

  public int nodeCount() {
    return members.size();
  }

  public List<String> text() {
    List<String> lines = new ArrayList<>();
    if (placed.kind() != PlacedPlan.Kind.LOCAL) {
      lines.add("Plan: " + kind());
    }
    if (placed.reason() != null) {
      lines.add("Reason: " + placed.reason());
    }
    lines.addAll(TextLayout.lines(outline()));
    if (run != null && options.summary()) {
      lines.add("Planning Time: " + Units.milliseconds(run.planningNanos()) + " ms");
      lines.add("Execution Time: " + Units.milliseconds(run.executionNanos()) + " ms");
      lines.add("Peak Memory: " + Units.kilobytes(run.peakBytes()) + " kB");
    }
    findings().forEach(finding -> lines.add(finding.line()));
    // A line break in a name or a literal must not pass for a line of the plan.
    return lines.stream().map(line -> line.replace("\n", "\\n").replace("\r", "\\r")).toList();
  }

  public String json() {
    Map<String, Object> statement = new LinkedHashMap<>();
    if (placed.kind() != PlacedPlan.Kind.LOCAL) {
      statement.put("Plan Kind", kind());
    }
    if (placed.reason() != null) {
      statement.put("Reason", placed.reason());
    }
    statement.put("Plan", JsonLayout.members(outline()));
    if (run != null && options.summary()) {
      statement.put("Planning Time", Units.milliseconds(run.planningNanos()));
      statement.put("Execution Time", Units.milliseconds(run.executionNanos()));
      statement.put("Peak Memory", Units.kilobytes(run.peakBytes()));
      statement.put(
          "CPU Time Per Node",
          IntStream.range(0, nodeCount()).mapToObj(node -> cpuTime(run, node)).toList());
      statement.put("Coordinator CPU Time", cpuTime(run, -1));
    }
    if (run != null) {
      statement.put("Diagnoses", findings().stream().map(Finding::members).toList());
    }
    return JsonLayout.write(List.of(statement));
  }

  public String html() {
    ObservedPlan plan = observed();
    return HtmlLayout.page(this, plan, new Outliner(this, plan, true).outline());
  }

  String kind() {
    return placed.kind().name().replace('_', ' ');
  }

  List<Finding> findings() {
    return run == null ? List.of() : run.findings();
  }

  private Entry outline() {
    return new Outliner(this, observed(), run != null || options.verbose()).outline();
  }

  private ObservedPlan observed() {
    return new ObservedPlan(placed, members, run == null ? List.of() : run.profiles());
  }

  private static BigDecimal cpuTime(Run run, int node) {
    return Units.milliseconds(
        run.profiles().stream()
            .filter(profile -> profile.node() == node)
            .mapToLong(OperatorProfile::cpuNanos)
            .sum());
  }
}
