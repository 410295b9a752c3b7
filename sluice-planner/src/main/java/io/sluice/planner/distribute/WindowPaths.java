package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.plan.WindowKeys;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// The ways to compute windows.
///
///     partitioned   Window(x), or Window(Redistribute(x)) if partitions are not together
///     no keys       Window(x)                   the nodes tell each other their totals
///     sorted        Window(Range(x))            each adds the totals of the ranges before it
///     otherwise     Window(Broadcast[dn1](x))
final class WindowPaths {
  private static final Set<String> RANKING =
      Set.of("row_number", "rank", "dense_rank", "percent_rank", "cume_dist");
  private static final Set<String> NAVIGATING =
      Set.of("lag", "lead", "first_value", "last_value", "nth_value");

  /// With so many values for each node, one key spreads rows about as evenly as several.
  private static final int VALUES_PER_NODE = 64;

  private static final int MAX_SINGLE_KEYS = 2;

  private final Cluster cluster;
  private final SortPaths sorts;
  private final IdentityHashMap<Plan, Plan> parents = new IdentityHashMap<>();

  WindowPaths(Cluster cluster, Plan root) {
    this.cluster = cluster;
    sorts = new SortPaths(cluster);
    for (Plan node : Plans.preorder(root)) {
      node.inputs().forEach(input -> parents.put(input, node));
    }
  }

  List<Candidate> candidates(Plan.Window window, List<Candidate> inputs) {
    List<Candidate> candidates = new ArrayList<>();
    for (Candidate input : inputs) {
      // What is constant is read off the plan that will run, as the executor does.
      Plan.Window node =
          WindowKeys.withoutConstants(
              (Plan.Window) Plans.withInputs(window, List.of(input.plan())));
      for (Candidate placed :
          node.partition().isEmpty()
              ? forOnePartition(window, node, input)
              : forPartitions(window, node, input)) {
        candidates.add(cluster.above(window, placed, Costs.BUILD * placed.busiestBytes()));
      }
    }
    return candidates;
  }

  private List<Candidate> forOnePartition(Plan.Window window, Plan.Window node, Candidate input) {
    List<SortKey> order = WindowKeys.rowOrder(node);
    boolean maySpan =
        cluster.tuning().rangedWindow()
            && cluster.tuning().streams()
            && node.calls().stream().allMatch(call -> combines(call, node));
    double rows = cluster.estimator().rows(window);
    if (!(input.placement() instanceof Spread)) {
      return maySpan && !order.isEmpty() && sorts.areWorthRanges(rows)
          ? List.of(input.once(), sorts.ranged(input, order))
          : List.of(input.once());
    }
    if (maySpan && order.isEmpty()) {
      return List.of(input);
    }
    RankCut.Kept kept = cut(window).apply(node, input);
    return List.of(
        maySpan && sorts.areWorthRanges(kept.rows())
            ? sorts.ranged(kept.candidate(), order)
            : cluster.toOneNode(kept.candidate()));
  }

  private List<Candidate> forPartitions(Plan.Window window, Plan.Window node, Candidate input) {
    List<Column> keys = node.partition();
    if (input.placement() instanceof Spread spread) {
      if (spread.keepsTogether(keys)) {
        return List.of(input);
      }
      Candidate kept = cut(window).apply(node, input).candidate();
      return hashKeys(window, keys).stream()
          .map(subset -> cluster.redistribute(kept, subset, window.input()))
          .toList();
    }
    if (input.placement() == Whole.REPLICATED
        && sorts.areWorthRanges(cluster.estimator().rows(window))) {
      return List.of(input.once(), cluster.share(input, keys, window.input()));
    }
    return List.of(input.once());
  }

  private RankCut cut(Plan.Window window) {
    return new RankCut(
        cluster,
        window,
        parents.get(window) instanceof Plan.Filter filter ? filter.predicate() : Expr.TRUE);
  }

  /// The partition, the parts of it that the windows above share, and single keys of many values,
  /// which may serve a grouping or a join.
  private Set<List<Column>> hashKeys(Plan.Window window, List<Column> partition) {
    Set<List<Column>> choices = new LinkedHashSet<>(List.of(partition));
    List<Column> shared = partition;
    for (Plan above = parents.get(window);
        above instanceof Plan.Window
            || above instanceof Plan.Filter
            || above instanceof Plan.Project;
        above = parents.get(above)) {
      if (above instanceof Plan.Window later) {
        shared = shared.stream().filter(later.partition()::contains).toList();
        if (!shared.isEmpty()) {
          choices.add(shared);
        }
      }
    }
    partition.stream()
        .filter(
            key ->
                cluster.estimator().distinct(window.input(), key)
                    >= VALUES_PER_NODE * cluster.nodeCount())
        .limit(MAX_SINGLE_KEYS)
        .forEach(key -> choices.add(List.of(key)));
    return choices;
  }

  /// Whether a node can compute the call from its own rows and the totals of the others.
  private boolean combines(WindowCall call, Plan.Window node) {
    String name = call.function().name();
    if (name.equals("ntile")) {
      return WindowKeys.constant(node.input(), call.arguments().getFirst()) != null;
    }
    if (RANKING.contains(name) || NAVIGATING.contains(name)) {
      return RANKING.contains(name);
    }
    Frame frame = call.frame();
    return frame.start().reach() == Frame.Reach.UNBOUNDED_PRECEDING
        && frame.end().offset() == null
        && frame.exclusion() == Frame.Exclusion.NO_OTHERS
        && !cluster
            .planning()
            .functions()
            .stateTypes(call.function(), Column.types(call.arguments()))
            .isEmpty();
  }
}
