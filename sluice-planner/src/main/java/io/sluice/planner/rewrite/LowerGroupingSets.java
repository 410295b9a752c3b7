package io.sluice.planner.rewrite;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.SharedPlan;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/// Turns grouping sets into a union of plain aggregates that read the input once.
///
/// The input is grouped by all keys, and each set is grouped from the smallest set that contains
/// it, so a rollup's levels shrink one from the other. If a call cannot be computed in steps, every
/// set reads the shared input instead.
public final class LowerGroupingSets {
  /// Beyond this many, all sets read the finest one, which keeps the plan shallow.
  private static final int MAX_CHAINED_SETS = 64;

  private final Plan.GroupingSets node;
  private final AggregateCalls factory;
  private final Ids ids;
  private final List<Set<Integer>> sets;
  private final List<SharedPlan> ctes = new ArrayList<>();

  /// Rows with a column for each key that they have, and for each call.
  private record Level(Plan plan, Map<Integer, Column> keys, List<Column> values) {}

  private LowerGroupingSets(Plan.GroupingSets node, AggregateCalls factory, Ids ids) {
    this.node = node;
    this.factory = factory;
    this.ids = ids;
    sets = Nodes.map(node.sets(), TreeSet::new);
  }

  public static Plan apply(Plan plan, AggregateCalls factory, Ids ids) {
    return Subqueries.rewriteUp(
        plan,
        node ->
            node instanceof Plan.GroupingSets sets
                ? new LowerGroupingSets(sets, factory, ids).lower()
                : node);
  }

  private Plan lower() {
    // Two keys may be one column, or a column of an enclosing query.
    List<Column> keys = Nodes.copies(node.keys(), ids);
    Plan input = Nodes.extend(node.input(), Nodes.assign(keys, node.keys()));
    List<Plan> branches =
        factory
            .inParts(node.calls())
            .map(parts -> fromFinerSets(input, keys, parts))
            .orElseGet(() -> fromSharedInput(input, keys));
    return SharedPlan.around(
        ctes, new Plan.UnionAll(branches, Nodes.map(branches, Plan::output), node.output()));
  }

  private List<Plan> fromSharedInput(Plan input, List<Column> keys) {
    SharedPlan shared = share(input);
    List<Plan> branches = new ArrayList<>();
    for (Set<Integer> set : sets) {
      Plan.CteScan scan = shared.scan(ids);
      Map<Column, Column> names = Nodes.zip(scan.sources(), scan.output());
      node.calls().forEach(call -> names.put(call.output(), Nodes.copy(call.output(), ids)));
      Renaming own = new Renaming(names, Map.of());
      Map<Integer, Column> grouped = pick(set, key -> own.apply(keys.get(key)));
      List<AggregateCall> calls = Nodes.map(node.calls(), own::apply);
      branches.add(
          branch(
              aggregate(scan, grouped, calls),
              grouped,
              branches.size(),
              Nodes.map(calls, call -> call.output().ref())));
    }
    return branches;
  }

  private List<Plan> fromFinerSets(Plan input, List<Column> keys, AggregateCalls.Parts parts) {
    Set<Integer> all = new TreeSet<>();
    sets.forEach(all::addAll);
    Map<Set<Integer>, Set<Integer>> parents = parents(all);
    Map<Set<Integer>, Integer> readers = new HashMap<>();
    sets.forEach(set -> readers.merge(set, 1, Integer::sum));
    parents.values().forEach(set -> readers.merge(set, 1, Integer::sum));

    Map<Set<Integer>, Supplier<Level>> levels = new HashMap<>();
    Map<Integer, Column> allKeys = pick(all, keys::get);
    List<Column> partColumns = Nodes.map(parts.calls(), AggregateCall::output);
    Level finest = new Level(aggregate(input, allKeys, parts.calls()), allKeys, partColumns);
    levels.put(all, source(finest, requireNonNull(readers.get(all))));
    parents.forEach(
        (set, parent) -> {
          Level level = regroup(requireNonNull(levels.get(parent)).get(), set, parts.calls());
          levels.put(set, source(level, requireNonNull(readers.get(set))));
        });

    List<Plan> branches = new ArrayList<>();
    for (Set<Integer> set : sets) {
      Level level = requireNonNull(levels.get(set)).get();
      Renaming own = new Renaming(Nodes.zip(partColumns, level.values()), Map.of());
      List<Expr> results = Nodes.map(parts.results(), result -> own.apply(result.value()));
      branches.add(branch(level.plan(), level.keys(), branches.size(), results));
    }
    return branches;
  }

  /// The set from which each other is grouped, with parents before their children.
  private Map<Set<Integer>, Set<Integer>> parents(Set<Integer> all) {
    List<Set<Integer>> largestFirst = new ArrayList<>(new LinkedHashSet<>(sets));
    largestFirst.remove(all);
    largestFirst.sort(Comparator.comparingInt(set -> -set.size()));
    Map<Set<Integer>, Set<Integer>> parents = new LinkedHashMap<>();
    for (Set<Integer> set : largestFirst) {
      Set<Integer> parent = all;
      if (largestFirst.size() <= MAX_CHAINED_SETS) {
        for (Set<Integer> larger : parents.keySet()) {
          parent = larger.containsAll(set) ? larger : parent;
        }
      }
      parents.put(set, parent);
    }
    return parents;
  }

  private Level regroup(Level finer, Set<Integer> set, List<AggregateCall> parts) {
    List<AggregateCall> calls = new ArrayList<>();
    List<Plan.Assignment> totals = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      AggregateCalls.Total total = factory.total(parts.get(i), finer.values().get(i)).orElseThrow();
      calls.add(total.call());
      totals.add(new Plan.Assignment(Nodes.copy(parts.get(i).output(), ids), total.value()));
    }
    Map<Integer, Column> keys = pick(set, key -> requireNonNull(finer.keys().get(key)));
    return new Level(
        Nodes.extend(aggregate(finer.plan(), keys, calls), totals),
        keys,
        Nodes.map(totals, Plan.Assignment::column));
  }

  private Supplier<Level> source(Level level, int readers) {
    if (readers == 1) {
      return () -> level;
    }
    SharedPlan shared = share(level.plan());
    return () -> {
      Plan.CteScan scan = shared.scan(ids);
      Renaming own = new Renaming(Nodes.zip(scan.sources(), scan.output()), Map.of());
      Map<Integer, Column> keys = new TreeMap<>(level.keys());
      keys.replaceAll((_, column) -> own.apply(column));
      return new Level(scan, keys, Nodes.map(level.values(), own::apply));
    };
  }

  private SharedPlan share(Plan plan) {
    ctes.add(SharedPlan.of("grouping_set", plan, ids));
    return ctes.getLast();
  }

  private Plan branch(Plan rows, Map<Integer, Column> keys, long setIndex, List<Expr> results) {
    List<Expr> values = new ArrayList<>();
    for (Column grouped : node.groupedKeys()) {
      Column key = keys.get(values.size());
      values.add(key == null ? new Expr.Literal(grouped.type(), null) : key.ref());
    }
    values.add(new Expr.Literal(SqlType.INTEGER, setIndex));
    values.addAll(results);
    List<Plan.Assignment> assignments = new ArrayList<>();
    for (Column column : Nodes.copies(node.output(), ids)) {
      assignments.add(new Plan.Assignment(column, values.get(assignments.size())));
    }
    return new Plan.Project(rows, assignments);
  }

  private static Plan aggregate(Plan input, Map<Integer, Column> keys, List<AggregateCall> calls) {
    return new Plan.Aggregate(input, List.copyOf(keys.values()), calls, Plan.Phase.SINGLE);
  }

  private static Map<Integer, Column> pick(Set<Integer> set, IntFunction<Column> columns) {
    Map<Integer, Column> picked = new TreeMap<>();
    set.forEach(key -> picked.put(key, columns.apply(key)));
    return picked;
  }
}
