package io.sluice.plan.explain;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Quoting;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.hint.Hints;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One run as it is being diagnosed: the evidence, and the findings so far.
final class Inquiry {
  private static final int MAX_NAMED_TABLES = 4;

  final ObservedPlan plan;
  final RowCounts counts;
  final Tuning tuning;
  final Hints hints;
  final Statistics statistics;
  private final List<Estimate> estimates;
  private final OperatorLabels labels;
  private final List<Finding> findings = new ArrayList<>();

  Inquiry(
      ObservedPlan plan,
      Tuning tuning,
      Hints hints,
      Statistics statistics,
      List<Estimate> estimates) {
    this.estimates = estimates;
    this.statistics = statistics;
    this.plan = plan;
    this.tuning = tuning;
    this.hints = hints;
    counts = new RowCounts(plan);
    labels = new OperatorLabels(plan);
  }

  List<Finding> findings() {
    return findings;
  }

  /// Inputs come before the operators that read them, and so causes before their effects.
  <P extends Plan> List<P> all(Class<P> kind) {
    List<Plan> nodes = new ArrayList<>();
    addBottomUp(plan.placed().plan(), nodes);
    return nodes.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private static void addBottomUp(Plan node, List<Plan> nodes) {
    node.inputs().forEach(input -> addBottomUp(input, nodes));
    nodes.add(node);
  }

  Estimate estimate(Plan node) {
    return estimates.get(plan.indexOf(node));
  }

  boolean isLarge(long rows) {
    return rows > tuning.streamMinRows();
  }

  /// A statement or a hint that an earlier finding has offered marks the same cause again.
  void report(Finding.Kind kind, Plan node, String problem, String remedy) {
    Finding finding = new Finding(kind, plan.indexOf(node), describe(node), problem, remedy);
    if (finding.isAdvice() || findings.stream().noneMatch(other -> other.remedy().equals(remedy))) {
      findings.add(finding);
    }
  }

  /// Whether one of these kinds has been found at the node itself.
  boolean hasFinding(Plan node, Finding.Kind... kinds) {
    int operator = plan.indexOf(node);
    return findings.stream()
        .anyMatch(found -> found.operator() == operator && List.of(kinds).contains(found.kind()));
  }

  /// The same for the node and all that its rows come from.
  boolean hasFindingBelow(Plan node, Finding.Kind... kinds) {
    return plan.upstreamOf(node).stream().anyMatch(part -> hasFinding(part, kinds));
  }

  /// Whether a wrong estimate, which has been reported, explains the choices made for the node.
  boolean wasMisled(Plan node) {
    return hasFindingBelow(node, Finding.Kind.BAD_ESTIMATE, Finding.Kind.NO_STATISTICS);
  }

  /// The operator that takes the node's rows, past any projection or idle stream.
  @Nullable Plan consumerOf(Plan node) {
    Plan parent = plan.parent(node);
    return parent != null && passesRowsOn(parent) ? consumerOf(parent) : parent;
  }

  /// The operator that makes the node's rows, likewise.
  Plan producerOf(Plan node) {
    return passesRowsOn(node) ? producerOf(node.inputs().getFirst()) : node;
  }

  private boolean passesRowsOn(Plan node) {
    return node instanceof Plan.Project || plan.isIdle(node);
  }

  /// The operator that counts a scan's rows.
  Plan scanWithFilter(Plan.Scan scan) {
    return plan.parent(scan) instanceof Plan.Filter filter ? filter : scan;
  }

  /// The join's input that does not hold the node.
  Plan otherInput(Plan.Join join, Plan node) {
    return isInLeft(join, node) ? join.right() : join.left();
  }

  boolean isInLeft(Plan.Join join, Plan node) {
    return plan.indexOf(node) < plan.indexOf(join.right());
  }

  /// The names by which a hint means the node; none if no hint can.
  List<String> hintNames(Plan node) {
    for (Plan part : Plans.preorder(node)) {
      switch (part) {
        case Plan.Leaf _,
            Plan.Filter _,
            Plan.Project _,
            Plan.Join _,
            Plan.Stream _,
            Plan.Share _ -> {}
        default -> {
          return List.of();
        }
      }
    }
    List<String> names =
        hints.tablesOf(node).stream().map(alias -> Quoting.name(alias.name())).toList();
    return Set.copyOf(names).size() == names.size() ? names : List.of();
  }

  /// As in `/*+ rows(a b #5) */`; null if no hint can name the node.
  @Nullable String hint(String name, Plan node, String rest) {
    List<String> names = hintNames(node);
    return names.isEmpty()
        ? null
        : "/*+ %s(%s%s) */".formatted(name, String.join(" ", names), rest);
  }

  private String describe(Plan node) {
    Entry.Heading heading = labels.heading(node);
    List<String> tables =
        Plans.preorder(node).stream()
            .<String>mapMulti(
                (part, names) -> {
                  switch (part) {
                    case Plan.Scan scan -> names.accept(Quoting.name(scan.alias()));
                    case Plan.CteScan scan -> names.accept(Quoting.name(scan.name()));
                    default -> {}
                  }
                })
            .distinct()
            .toList();
    if (!heading.subject().isEmpty() || tables.isEmpty()) {
      return heading.text();
    }
    int more = tables.size() - MAX_NAMED_TABLES;
    return heading.type()
        + " of "
        + tables.stream().limit(MAX_NAMED_TABLES).collect(Collectors.joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
