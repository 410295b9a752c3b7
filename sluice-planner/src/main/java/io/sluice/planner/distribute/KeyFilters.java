package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Tuning;
import io.sluice.planner.estimate.ColumnEstimate;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.estimate.KeyMatch;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Estimates what the filters of finished builds leave of each operator's rows. They drop rows at
/// the scans, so those rows cross no stream.
public final class KeyFilters {
  /// Rows that pass without a match. They make a few built rows move rather than a huge table.
  private static final double FALSE_MATCHES = 0.002;

  private final Estimator estimator;
  private final Tuning tuning;
  private final IdentityHashMap<Plan, Double> passing = new IdentityHashMap<>();

  /// One build's keys, on their way down.
  ///
  /// @param join tells the joins apart
  private record Filter(int join, Column column, ColumnEstimate built, double builtRows) {
    Filter on(Column other) {
      return new Filter(join, other, built, builtRows);
    }
  }

  private int joinCount;

  KeyFilters(Plan root, Estimator estimator, Tuning tuning) {
    this.estimator = estimator;
    this.tuning = tuning;
    visit(root, List.of());
  }

  /// Whether a scan of so many rows waits for the keys that other nodes have built.
  public static boolean crossStreams(double scannedRows, Tuning tuning) {
    return tuning.runtimeFilter() && scannedRows >= (double) tuning.streamMinRows();
  }

  /// The fraction of a column's rows whose value is among the built ones.
  public static double matching(ColumnEstimate probed, ColumnEstimate built, double builtRows) {
    return Math.min(
        1, Math.min(builtRows, built.distinct()) / KeyMatch.sharedDomain(probed, built));
  }

  double passing(Plan node) {
    return passing.getOrDefault(node, 1.0);
  }

  /// Returns the joins whose filters reach a scan.
  private BitSet visit(Plan node, List<Filter> offered) {
    List<Filter> filters = new ArrayList<>(offered);
    if (!filters.isEmpty()) {
      List<Column> output = node.output();
      filters.removeIf(filter -> !output.contains(filter.column));
    }
    BitSet applied = new BitSet();
    if (node instanceof Plan.Scan && crossStreams(estimator.rows(node), tuning)) {
      filters.forEach(filter -> applied.set(filter.join));
    }
    List<Plan> inputs = node.inputs();
    for (int i = 0; i < inputs.size(); i++) {
      applied.or(visit(inputs.get(i), below(node, i, filters)));
    }
    Map<Integer, Double> byJoin = new TreeMap<>();
    for (Filter filter : filters) {
      if (applied.get(filter.join)) {
        ColumnEstimate probed = estimator.column(node, filter.column);
        byJoin.merge(filter.join, matching(probed, filter.built, filter.builtRows), Math::min);
      }
    }
    for (double matching : byJoin.values()) {
      passing.merge(node, Math.min(1, matching + FALSE_MATCHES), (a, b) -> a * b);
    }
    return applied;
  }

  private List<Filter> below(Plan node, int input, List<Filter> filters) {
    return switch (node) {
      case Plan.Filter _, Plan.Aggregate _, Plan.With _ -> filters;
      case Plan.Project project -> {
        Map<Column, Expr> definitions = Nodes.definitions(project);
        yield Nodes.map(
            filters,
            filter ->
                definitions.get(filter.column) instanceof Expr.ColumnRef(var source)
                    ? filter.on(source)
                    : filter);
      }
      case Plan.UnionAll union ->
          Nodes.map(
              filters,
              filter ->
                  filter.on(union.sources().get(input).get(union.output().indexOf(filter.column))));
      case Plan.Join join -> belowJoin(join, input == 0, filters);
      default -> List.of();
    };
  }

  private List<Filter> belowJoin(Plan.Join join, boolean isLeft, List<Filter> filters) {
    JoinKind kind = join.kind();
    if (kind == JoinKind.SINGLE && !isLeft) {
      return List.of();
    }
    boolean keysAreEqual =
        kind == JoinKind.INNER || kind == JoinKind.SEMI || kind == JoinKind.RIGHT_SEMI;
    List<Filter> below = new ArrayList<>(filters);
    int id = joinCount++;
    for (Plan.JoinKey key : join.keys()) {
      for (Filter filter : filters) {
        if (keysAreEqual && filter.column.equals(isLeft ? key.right() : key.left())) {
          below.add(filter.on(isLeft ? key.left() : key.right()));
        }
      }
      if (isLeft && kind.dropsUnmatchedLeft()) {
        Plan build = join.right();
        below.add(
            new Filter(
                id, key.left(), estimator.column(build, key.right()), estimator.rows(build)));
      }
    }
    return below;
  }
}
