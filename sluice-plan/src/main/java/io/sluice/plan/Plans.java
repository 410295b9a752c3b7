package io.sluice.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Walks and rebuilds plans. None of these enters a subquery.
public final class Plans {
  private Plans() {}

  /// Every node, parents before their inputs. A node's index here names it in profiles and frames.
  public static List<Plan> preorder(Plan root) {
    List<Plan> nodes = new ArrayList<>();
    collect(root, nodes);
    return nodes;
  }

  public static boolean writes(Plan plan) {
    return plan instanceof Plan.Write || plan.inputs().stream().anyMatch(Plans::writes);
  }

  /// The write whose rows a command tag counts: the statement's own, and of an update its delete.
  public static Plan.@Nullable Write countedWrite(Plan node) {
    Plan.Write below =
        switch (node) {
          case Plan.Export _ -> null;
          case Plan.With with -> countedWrite(with.body());
          case Plan.Unary unary -> countedWrite(unary.input());
          default -> null;
        };
    return below == null && node instanceof Plan.Write write ? write : below;
  }

  /// Where a statement's root runs. If there are several nodes, an insert runs on the data nodes,
  /// and so does a delete unless its rows are on the coordinator.
  public static Site rootSite(Plan root, int nodeCount) {
    return nodeCount > 1
            && (root instanceof Plan.Insert
                || root instanceof Plan.Delete && readsOnDataNodes(root, new HashMap<>()))
        ? Site.ALL_NODES
        : Site.COORDINATOR;
  }

  /// Where each node runs. A stream's site is that of its receivers.
  public static IdentityHashMap<Plan, Site> sites(Plan root, int nodeCount) {
    IdentityHashMap<Plan, Site> sites = new IdentityHashMap<>();
    collectSites(root, rootSite(root, nodeCount), sites);
    return sites;
  }

  /// Returns the same node when no input changes.
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> mapper) {
    List<Plan> inputs = new ArrayList<>();
    boolean changed = false;
    for (Plan input : plan.inputs()) {
      inputs.add(mapper.apply(input));
      changed |= inputs.getLast() != input;
    }
    return changed ? withInputs(plan, List.copyOf(inputs)) : plan;
  }

  public static Plan withInputs(Plan plan, List<Plan> inputs) {
    if (inputs.isEmpty()) {
      return plan;
    }
    Plan first = inputs.getFirst();
    return switch (plan) {
      case Plan.Leaf leaf -> leaf;
      case Plan.Filter filter -> new Plan.Filter(first, filter.predicate());
      case Plan.Project project -> new Plan.Project(first, project.assignments());
      case Plan.Join(var kind, _, _, var keys, var residual, var mark) ->
          new Plan.Join(kind, first, inputs.get(1), keys, residual, mark);
      case Plan.Aggregate(_, var keys, var calls, var phase) ->
          new Plan.Aggregate(first, keys, calls, phase);
      case Plan.Sort(_, var keys, var limit) -> new Plan.Sort(first, keys, limit);
      case Plan.Limit(_, var count, var offset) -> new Plan.Limit(first, count, offset);
      case Plan.RowNumber(_, var column) -> new Plan.RowNumber(first, column);
      case Plan.GroupingSets(_, var keys, var grouped, var sets, var index, var calls) ->
          new Plan.GroupingSets(first, keys, grouped, sets, index, calls);
      case Plan.Window(_, var partition, var order, var sequence, var calls) ->
          new Plan.Window(first, partition, order, sequence, calls);
      case Plan.Expand(_, var calls, var ordinality) -> new Plan.Expand(first, calls, ordinality);
      case Plan.Recursive(
              var id,
              var name,
              _,
              var seeded,
              _,
              var stepped,
              var output,
              var isDistinct) ->
          new Plan.Recursive(id, name, first, seeded, inputs.get(1), stepped, output, isDistinct);
      case Plan.Delete(_, var table, var rowId, var repeats, var returning) ->
          new Plan.Delete(first, table, rowId, repeats, returning);
      case Plan.UnionAll(_, var sources, var output) -> new Plan.UnionAll(inputs, sources, output);
      case Plan.With(var id, var name, var materialization, var site, _, _) ->
          new Plan.With(id, name, materialization, site, first, inputs.get(1));
      case Plan.Stream(_, var senders, var routing) -> new Plan.Stream(first, senders, routing);
      case Plan.Share(_, var keys) -> new Plan.Share(first, keys);
      case Plan.Insert(_, var table, var columns, var returning, var checks) ->
          new Plan.Insert(first, table, columns, returning, checks);
      case Plan.Export(_, var columns, var names, var target) ->
          new Plan.Export(first, columns, names, target);
      case Plan.Output(_, var output, var names) -> new Plan.Output(first, output, names);
    };
  }

  private static boolean readsOnDataNodes(Plan node, Map<Integer, Site> ctes) {
    return switch (node) {
      case Plan.Stream stream -> !(stream.routing() instanceof Routing.Gather);
      case Plan.Share _ -> true;
      case Plan.Scan scan -> scan.relation().isOnDataNodes();
      case Plan.CteScan scan -> ctes.get(scan.cteId()) != Site.COORDINATOR;
      case Plan.With with -> {
        ctes.put(with.cteId(), with.site());
        yield readsOnDataNodes(with.body(), ctes);
      }
      default -> node.inputs().stream().anyMatch(input -> readsOnDataNodes(input, ctes));
    };
  }

  private static void collectSites(Plan node, Site site, IdentityHashMap<Plan, Site> sites) {
    sites.put(node, site);
    switch (node) {
      case Plan.Stream stream -> collectSites(stream.input(), stream.senders(), sites);
      case Plan.With with -> {
        collectSites(with.definition(), with.site(), sites);
        collectSites(with.body(), site, sites);
      }
      default -> node.inputs().forEach(input -> collectSites(input, site, sites));
    }
  }

  private static void collect(Plan plan, List<Plan> nodes) {
    nodes.add(plan);
    plan.inputs().forEach(input -> collect(input, nodes));
  }
}
