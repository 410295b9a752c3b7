package io.sluice.plan.explain;

import io.sluice.plan.Expr;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Quoting;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.explain.Entry.Heading;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Decides which operators are shown, and gives each its estimate and what it did.
final class Outliner {
  static final String DATA_NODE_SCAN = "Data Node Scan";

  private final Explanation explanation;
  private final ObservedPlan plan;
  private final OperatorLabels labels;
  private final PlacedPlan.Kind kind;
  private final boolean showsShipped;

  /// @param showsShipped whether a Data Node Scan always has its operators beneath it
  Outliner(Explanation explanation, ObservedPlan plan, boolean showsShipped) {
    this.explanation = explanation;
    this.plan = plan;
    this.showsShipped = showsShipped;
    labels = new OperatorLabels(plan);
    kind = plan.placed().kind();
  }

  Entry outline() {
    Plan root = plan.placed().plan();
    Entry entry = outline(root, List.of());
    if (kind != PlacedPlan.Kind.FQS || plan.site(root) == Site.COORDINATOR) {
      return entry;
    }
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put(OperatorLabels.NODES, plan.nameOf(plan.site(root)));
    return entry(fqsHeading(), root, List.of(), facts, showsShipped ? List.of(entry) : List.of());
  }

  /// @param hidden the operators right above this one that have no entry, and lend it their facts
  private Entry outline(Plan node, List<Plan> hidden) {
    List<Plan> merged = new ArrayList<>(hidden);
    merged.add(node);
    return switch (node) {
      case Plan.Output output -> outline(output.input(), merged);
      case Plan.Project project when onlyPassesColumns(project) -> outline(project.input(), merged);
      case Plan.With with -> outline(with.body(), hidden).withCte(cte(with));
      case Plan.Filter(Plan.Scan scan, _) -> {
        merged.add(scan);
        yield entry(node, merged, List.of());
      }
      case Plan.Stream stream when plan.isHidden(stream) -> outline(stream.input(), merged);
      case Plan.Join join -> {
        List<Entry> inputs = new ArrayList<>();
        for (Plan input : join.inputs()) {
          if (plan.isHidden(input)) {
            merged.add(input);
          }
          inputs.add(outline(plan.isHidden(input) ? input.inputs().getFirst() : input, List.of()));
        }
        yield entry(node, merged, inputs);
      }
      case Plan.Stream stream when isDataNodeScan(stream) -> dataNodeScan(stream, merged);
      // The plan's reason names the function that keeps these arguments from being shipped.
      case Plan.Aggregate(Plan.Project arguments, var keys, _, _)
          when keys.isEmpty() && isDataNodeScan(arguments.input()) -> {
        merged.add(arguments);
        yield entry(node, merged, List.of(outline(arguments.input(), List.of())));
      }
      default ->
          entry(
              node,
              merged,
              node.inputs().stream().map(input -> outline(input, List.of())).toList());
    };
  }

  private boolean isDataNodeScan(Plan node) {
    return node instanceof Plan.Stream(_, _, Routing.Gather _)
        && (kind == PlacedPlan.Kind.FQS || kind == PlacedPlan.Kind.REMOTE_QUERY);
  }

  private Entry dataNodeScan(Plan.Stream gather, List<Plan> merged) {
    Map<String, Object> facts = labels.facts(gather);
    List<Entry> shipped = List.of(outline(gather.input(), List.of()));
    if (kind == PlacedPlan.Kind.FQS) {
      return entry(fqsHeading(), gather, merged, facts, showsShipped ? shipped : List.of());
    }
    List<Plan> leaves =
        Plans.preorder(gather).stream().filter(Plan.Leaf.class::isInstance).toList();
    Heading heading = shippedHeading("", "_REMOTE_TABLE_QUERY_");
    if (leaves.size() == 1 && leaves.getFirst() instanceof Plan.Scan scan) {
      heading = shippedHeading(scan.relation().name(), "_REMOTE_TABLE_QUERY_");
    }
    String sql = RemoteSql.of(gather.input(), plan.needed().of(gather.input()));
    if (sql != null) {
      facts.put(OperatorLabels.NODES, plan.nameOf(plan.nodesOf(leaves.getFirst())));
      facts.put("Remote query", sql);
    }
    return entry(heading, gather, merged, facts, showsShipped || sql == null ? shipped : List.of());
  }

  private static Heading fqsHeading() {
    return shippedHeading("", "__REMOTE_FQS_QUERY__");
  }

  /// @param table empty unless the query reads just one
  private static Heading shippedHeading(String table, String query) {
    Map<String, String> names = new LinkedHashMap<>();
    String subject = Quoting.name(query);
    if (!table.isEmpty()) {
      names.put("Relation Name", table);
      subject = Quoting.name(table) + " " + subject;
    }
    names.put("Alias", query);
    return new Heading(DATA_NODE_SCAN, " on " + subject, names);
  }

  private Entry cte(Plan.With with) {
    return entry(
        labels.heading(with),
        with.definition(),
        List.of(with),
        labels.facts(with),
        List.of(outline(with.definition(), List.of())));
  }

  private Entry entry(Plan node, List<Plan> merged, List<Entry> inputs) {
    return entry(labels.heading(node), node, merged, labels.facts(node), inputs);
  }

  /// @param counted the operator whose rows it shows
  private Entry entry(
      Heading heading,
      Plan counted,
      List<Plan> merged,
      Map<String, Object> facts,
      List<Entry> inputs) {
    addRunFacts(merged.stream().flatMap(part -> plan.profilesOf(part).stream()).toList(), facts);
    List<Estimate> estimates = explanation.estimates();
    boolean hasRun = explanation.run() != null;
    return new Entry(
        heading,
        merged.stream().map(plan::indexOf).toList(),
        estimates == null || !explanation.options().costs()
            ? null
            : Math.round(estimates.get(plan.indexOf(counted)).rows()),
        hasRun ? plan.rows(counted) : null,
        hasRun && explanation.options().timing() ? plan.cpuNanos(counted, merged) : null,
        !plan.profilesOf(counted).isEmpty(),
        facts,
        List.of(),
        inputs);
  }

  /// Where nodes disagree on a detail, each of its values is listed.
  private void addRunFacts(List<OperatorProfile> profiles, Map<String, Object> facts) {
    Map<String, Set<String>> details = new LinkedHashMap<>();
    Map<String, Long> counters = new LinkedHashMap<>();
    for (OperatorProfile profile : profiles) {
      profile
          .details()
          .forEach(
              (label, value) ->
                  details.computeIfAbsent(label, _ -> new LinkedHashSet<>()).add(value));
      boolean isHidden = plan.isHidden(plan.operators().get(profile.operator()));
      profile
          .counters()
          .forEach(
              (label, amount) -> {
                if (amount != 0 || !isHidden) {
                  counters.merge(label, amount, Long::sum);
                }
              });
    }
    details.remove(ObservedPlan.STREAM_TYPE);
    details.forEach((label, values) -> facts.put(label, String.join(", ", values)));
    facts.putAll(counters);
  }

  private static boolean onlyPassesColumns(Plan.Project project) {
    return project.assignments().stream()
        .allMatch(assignment -> assignment.value() instanceof Expr.ColumnRef);
  }
}
