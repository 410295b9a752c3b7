package io.sluice.plan.explain;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// Decides which operators are shown, and gives each its estimate and what it did.
final class Outliner {
  private final Explanation explanation;
  private final OperatorLabels labels;
  private final IdentityHashMap<Plan, Integer> indexes = new IdentityHashMap<>();
  private final Map<Integer, List<OperatorProfile>> profiles;

  Outliner(Explanation explanation) {
    this.explanation = explanation;
    List<Plan> nodes = Plans.preorder(explanation.plan());
    nodes.forEach(node -> indexes.put(node, indexes.size()));
    labels = new OperatorLabels(new ExprPrinter(nodes));
    Explanation.Run run = explanation.run();
    profiles =
        run == null
            ? Map.of()
            : run.profiles().stream()
                .sorted(Comparator.comparingInt(OperatorProfile::node))
                .collect(Collectors.groupingBy(OperatorProfile::operator));
  }

  Entry outline() {
    Plan root = explanation.plan();
    return outline(root, Plans.rootSite(root, explanation.nodeCount()), List.of());
  }

  /// @param hidden the operators right above this one that have no entry, and lend it their facts
  private Entry outline(Plan node, Site site, List<Plan> hidden) {
    List<Plan> merged = new ArrayList<>(hidden);
    merged.add(node);
    return switch (node) {
      case Plan.Output output -> outline(output.input(), site, merged);
      case Plan.Project project when onlyPassesColumns(project) ->
          outline(project.input(), site, merged);
      case Plan.With with -> outline(with.body(), site, hidden).withCte(cte(with));
      case Plan.Filter(Plan.Scan scan, _) -> {
        merged.add(scan);
        yield entry(node, node, site, merged, List.of());
      }
      default -> {
        Site inputSite = node instanceof Plan.Stream stream ? stream.senders() : site;
        List<Entry> inputs =
            node.inputs().stream().map(input -> outline(input, inputSite, List.of())).toList();
        yield entry(node, node, site, merged, inputs);
      }
    };
  }

  private Entry cte(Plan.With with) {
    Entry definition = outline(with.definition(), with.site(), List.of());
    return entry(with, with.definition(), with.site(), List.of(with), List.of(definition));
  }

  private Entry entry(Plan node, Plan counted, Site site, List<Plan> merged, List<Entry> inputs) {
    Map<String, Object> facts = labels.facts(node, site);
    addRunFacts(merged.stream().flatMap(part -> profilesOf(part).stream()).toList(), facts);
    List<Double> estimates = explanation.estimatedRows();
    return new Entry(
        OperatorLabels.heading(node),
        estimates == null ? null : Math.round(estimates.get(indexOf(counted))),
        explanation.run() == null ? null : actualRows(counted, site),
        facts,
        List.of(),
        inputs);
  }

  private Entry.ActualRows actualRows(Plan node, Site site) {
    boolean onCoordinator = site == Site.COORDINATOR;
    long[] rows = new long[onCoordinator ? 1 : explanation.nodeCount()];
    List<OperatorProfile> own = profilesOf(node);
    for (OperatorProfile profile : own) {
      rows[onCoordinator ? 0 : Math.max(profile.node(), 0)] += profile.rows();
    }
    return new Entry.ActualRows(Arrays.stream(rows).boxed().toList(), site, !own.isEmpty());
  }

  /// Where nodes disagree on a detail, each of its values is listed.
  private static void addRunFacts(List<OperatorProfile> profiles, Map<String, Object> facts) {
    Map<String, Set<String>> details = new LinkedHashMap<>();
    Map<String, Long> counters = new LinkedHashMap<>();
    for (OperatorProfile profile : profiles) {
      profile
          .details()
          .forEach(
              (label, value) ->
                  details.computeIfAbsent(label, _ -> new LinkedHashSet<>()).add(value));
      profile.counters().forEach((label, amount) -> counters.merge(label, amount, Long::sum));
    }
    details.forEach((label, values) -> facts.put(label, String.join(", ", values)));
    facts.putAll(counters);
  }

  private List<OperatorProfile> profilesOf(Plan node) {
    return profiles.getOrDefault(indexOf(node), List.of());
  }

  private int indexOf(Plan node) {
    return requireNonNull(indexes.get(node));
  }

  private static boolean onlyPassesColumns(Plan.Project project) {
    return project.assignments().stream()
        .allMatch(assignment -> assignment.value() instanceof Expr.ColumnRef);
  }
}
