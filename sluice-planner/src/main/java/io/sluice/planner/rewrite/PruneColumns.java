package io.sluice.planner.rewrite;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.function.SequenceCalls;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Recursions;
import io.sluice.planner.tree.Uniqueness;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Stops reading and computing columns that nothing uses, and drops the nodes that are then idle.
///
/// A projection that only narrows goes too, as the executor carries just the columns that are
/// needed. A CTE's definition puts out exactly what its readers need.
public final class PruneColumns {
  /// Columns have one identity throughout, and every user is visited before the definition.
  private final Set<Column> used = new HashSet<>();

  private final Set<Integer> readCtes = new HashSet<>();

  private final Hints hints;

  private PruneColumns(Hints hints) {
    this.hints = hints;
  }

  public static Plan apply(Plan plan, Hints hints) {
    return new PruneColumns(hints).prune(plan);
  }

  private Plan prune(Plan node) {
    if (node instanceof Plan.With with) {
      return pruneWith(with);
    }
    // Hints know a leaf by its columns.
    if (!hints.isEmpty() && node instanceof Plan.Leaf && usedOf(node.output()).isEmpty()) {
      node.output().stream().filter(hints.aliases()::isNamed).limit(1).forEach(used::add);
    }
    if (node instanceof Plan.Project project) {
      SequenceCalls.in(project).forEach(each -> used.add(each.column()));
    }
    Plan narrowed = narrow(node);
    if (isIdle(narrowed)) {
      return prune(narrowed.inputs().getFirst());
    }
    used.addAll(Nodes.reads(narrowed));
    if (narrowed instanceof Plan.CteScan scan) {
      readCtes.add(scan.cteId());
      used.addAll(scan.sources());
    }
    return Plans.mapInputs(narrowed, this::prune);
  }

  private Plan pruneWith(Plan.With with) {
    Plan body = prune(with.body());
    boolean writes = Plans.writes(with.definition());
    if (!writes && !readCtes.contains(with.cteId()) && !Recursions.readsWork(with.definition())) {
      return body;
    }
    if (writes) {
      // An error in RETURNING undoes the write, whether or not anything reads the value.
      used.addAll(with.definition().output());
    }
    List<Column> needed = usedOf(with.definition().output());
    Plan definition = prune(with.definition());
    if (!writes && definition.output().size() > needed.size()) {
      definition = new Plan.Project(definition, Nodes.map(needed, Plan.Assignment::identity));
    }
    return Plans.withInputs(with, List.of(definition, body));
  }

  private Plan narrow(Plan node) {
    return switch (node) {
      case Plan.Scan(var relation, var alias, var output, var ordinals) ->
          new Plan.Scan(relation, alias, usedOf(output), pick(ordinals, output));
      case Plan.Values(var output, var rows) ->
          new Plan.Values(usedOf(output), Nodes.map(rows, row -> pick(row, output)));
      case Plan.CteScan(var id, var name, var output, var sources) ->
          new Plan.CteScan(id, name, usedOf(output), pick(sources, output));
      case Plan.Project(var input, var assignments) ->
          new Plan.Project(input, pick(assignments, node.output()));
      case Plan.UnionAll(var inputs, var sources, var output) ->
          new Plan.UnionAll(
              inputs, Nodes.map(sources, branch -> pick(branch, output)), usedOf(output));
      case Plan.Aggregate(var input, var keys, var calls, var phase) -> {
        List<AggregateCall> kept = pick(calls, Nodes.defined(node));
        yield keys.isEmpty() && kept.isEmpty() && !isEssential(input)
            ? Nodes.oneEmptyRow()
            : new Plan.Aggregate(input, keys, kept, phase);
      }
      case Plan.Window(var input, var partition, var order, var sequence, var calls) ->
          new Plan.Window(input, partition, order, sequence, pick(calls, Nodes.defined(node)));
      case Plan.Expand(var input, var calls, var ordinality) when !used.contains(ordinality) ->
          new Plan.Expand(input, calls, null);
      default -> node;
    };
  }

  /// Whether the node's first input has the same rows, and all the columns that are used.
  private boolean isIdle(Plan node) {
    return switch (node) {
      case Plan.Project project -> Nodes.computed(project).isEmpty();
      case Plan.RowNumber numbered -> !used.contains(numbered.column());
      case Plan.Window window -> window.calls().isEmpty();
      case Plan.Join join when join.mark() != null ->
          !used.contains(join.mark()) && !isEssential(join.right());
      case Plan.Join join when join.kind() == JoinKind.SINGLE || join.kind() == JoinKind.LEFT ->
          usedOf(join.right().output()).isEmpty()
              && (join.kind() == JoinKind.SINGLE || Uniqueness.matchesAtMostOnce(join))
              && !isEssential(join.right());
      default -> false;
    };
  }

  private static boolean isEssential(Plan plan) {
    return Plans.writes(plan) || Recursions.readsWork(plan);
  }

  private List<Column> usedOf(List<Column> columns) {
    return pick(columns, columns);
  }

  /// The items that line up with used columns.
  private <T> List<T> pick(List<T> items, List<Column> columns) {
    List<T> picked = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      if (used.contains(columns.get(i))) {
        picked.add(items.get(i));
      }
    }
    return picked;
  }
}
