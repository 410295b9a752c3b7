package io.sluice.planner.cte;

import io.sluice.data.vector.Hashes;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.hint.Alias;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Recursions;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.SharedPlan;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Computes a costly subplan that stands in the plan several times only once, in a CTE.
///
/// The repeats need only have the same rows: aggregates over one input become one aggregate with
/// the calls of all. Joins are shared only as whole trees, and only where few rows remain, since a
/// CTE hides its scans from the key filters of the joins above it.
public final class ShareSubplans {
  private static final double MIN_SCANNED_ROWS = 100_000;
  private static final double MIN_REDUCTION = 20;

  private final Plan root;
  private final Statistics statistics;
  private final Ids ids;
  private final Map<Column, Integer> ordinals = new HashMap<>();

  /// By a hash that is equal for all that can fuse. Inner ones come first.
  private final Map<Integer, List<Plan>> candidates = new LinkedHashMap<>();

  private ShareSubplans(Plan root, Statistics statistics, Ids ids) {
    this.root = root;
    this.statistics = statistics;
    this.ids = ids;
    collect(root, false);
  }

  public static Plan apply(Plan root, Statistics statistics, Ids ids) {
    Plan plan = root;
    for (Plan next = root;
        next != null;
        next = new ShareSubplans(plan, statistics, ids).shareOutermost()) {
      plan = next;
    }
    return plan;
  }

  private int collect(Plan node, boolean isInJoin) {
    boolean isJoin = node instanceof Plan.Join;
    boolean passesThrough = node instanceof Plan.Project || node instanceof Plan.Filter;
    int hash = 0;
    for (Plan input : node.inputs()) {
      hash = 31 * hash + collect(input, isJoin || isInJoin && passesThrough);
    }
    switch (node) {
      case Plan.Project _ -> {
        return hash;
      }
      case Plan.Scan scan -> {
        ordinals.putAll(Nodes.zip(scan.output(), scan.ordinals()));
        hash = scan.relation().name().hashCode();
      }
      case Plan.CteScan scan -> {
        ordinals.putAll(Nodes.zip(scan.output(), Nodes.map(scan.sources(), Column::id)));
        hash = scan.cteId();
      }
      // The thousands of sets of a cube differ in nothing else.
      case Plan.Aggregate aggregate -> {
        for (Column key : aggregate.keys()) {
          hash += Long.hashCode(Hashes.ofLong(hash(key.ref())));
        }
      }
      default -> {
        for (Expr expr : Nodes.exprs(node)) {
          hash = 31 * hash + hash(expr);
        }
      }
    }
    hash = 31 * hash + node.getClass().getName().hashCode();
    if (node instanceof Plan.Aggregate || node instanceof Plan.Window || isJoin && !isInJoin) {
      candidates.computeIfAbsent(hash, _ -> new ArrayList<>()).add(node);
    }
    return hash;
  }

  private int hash(Expr expr) {
    int hash =
        switch (expr) {
          case Expr.ColumnRef(var column) -> ordinals.getOrDefault(column, 0);
          case Expr.Literal literal -> Objects.hashCode(literal.value());
          default -> 1;
        };
    for (Expr child : Exprs.children(expr)) {
      hash = 31 * hash + hash(child);
    }
    return hash;
  }

  private @Nullable Plan shareOutermost() {
    for (List<Plan> alike : List.copyOf(candidates.values()).reversed()) {
      for (int first = 0; first < alike.size() - 1; first++) {
        Plan shared =
            isWorthSharing(alike.get(first)) ? share(alike.subList(first, alike.size())) : null;
        if (shared != null) {
          return shared;
        }
      }
    }
    return null;
  }

  private boolean isWorthSharing(Plan plan) {
    if (isHinted(plan)
        || Subqueries.isVolatile(plan)
        || Recursions.readsWork(plan)
        || Plans.writes(plan)) {
      return false;
    }
    if (!(plan instanceof Plan.Join)) {
      return true;
    }
    Estimator estimator = new Estimator(root, statistics);
    return estimator.scannedRows(plan)
        >= Math.max(MIN_SCANNED_ROWS, MIN_REDUCTION * estimator.rows(plan));
  }

  /// Whether a hint is about something inside the plan, which a shared one might not obey.
  private boolean isHinted(Plan plan) {
    Hints hints = ids.hints();
    if (hints.isEmpty()) {
      return false;
    }
    Set<Alias> joined = new HashSet<>();
    for (Plan node : Plans.preorder(plan)) {
      if (node instanceof Plan.Join join) {
        joined.addAll(hints.tablesJoinedBy(join));
      }
    }
    return hints.all(Hint.class).stream().anyMatch(hint -> joined.containsAll(hint.tables()));
  }

  /// Shares the first plan with those that fuse with it. Null if none does.
  private @Nullable Plan share(List<Plan> alike) {
    Plan fused = alike.getFirst();
    IdentityHashMap<Plan, List<Column>> sources = new IdentityHashMap<>();
    sources.put(fused, fused.output());
    for (Plan other : alike.subList(1, alike.size())) {
      Fusion fusion = new Fusion();
      Plan both =
          isHinted(other) || Subqueries.isVolatile(other) ? null : fusion.fuse(fused, other);
      if (both != null) {
        fused = both;
        sources.put(other, Nodes.map(other.output(), fusion.renaming::apply));
      }
    }
    if (sources.size() == 1) {
      return null;
    }
    Renaming fresh = Renaming.fresh(fused, ids);
    SharedPlan shared = SharedPlan.of("shared_subplan", fresh.apply(fused), ids);
    sources.keySet().forEach(ids.hints().aliases()::standInFor);
    IdentityHashMap<Plan, Plan> scans = new IdentityHashMap<>();
    sources.forEach(
        (repeat, read) ->
            scans.put(
                repeat,
                new Plan.CteScan(
                    shared.cteId(),
                    shared.name(),
                    repeat.output(),
                    Nodes.map(read, fresh::apply))));
    return new Replacement(shared, scans).in(root);
  }

  /// Puts the scans in, and the CTE around the smallest part that has them all.
  private static final class Replacement {
    private final SharedPlan shared;
    private final IdentityHashMap<Plan, Plan> scans;
    private int replaced;

    Replacement(SharedPlan shared, IdentityHashMap<Plan, Plan> scans) {
      this.shared = shared;
      this.scans = scans;
    }

    Plan in(Plan node) {
      Plan scan = scans.get(node);
      if (scan != null) {
        replaced++;
        return scan;
      }
      int before = replaced;
      Plan rewritten = Plans.mapInputs(node, this::in);
      if (replaced - before != scans.size()) {
        return rewritten;
      }
      replaced++;
      return shared.around(rewritten);
    }
  }
}
