package io.sluice.planner.join;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.planner.estimate.ColumnEstimate;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.estimate.KeyMatch;
import io.sluice.planner.estimate.Selectivity;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The estimates behind a [JoinGraph]: what connects two sets of relations, and how selectively.
final class JoinEdges {
  /// A column that may be a key.
  ///
  /// @param reachesScan whether a filter on it could be applied where the relation's rows are read
  record End(Column column, int relation, ColumnEstimate estimate, boolean reachesScan) {}

  record Key(End near, End far) {
    Key mirrored() {
      return new Key(/* near= */ far, /* far= */ near);
    }
  }

  /// How a set joins another.
  ///
  /// @param isHashed whether there is an equality, of columns or expressions
  /// @param growth the rows put out for each row of the near set
  record Edge(List<Key> keys, boolean isHashed, double growth) {
    /// For the same join with its inputs exchanged. The growth stays that of the near set.
    Edge mirrored() {
      return new Edge(Nodes.map(keys, Key::mirrored), isHashed, growth);
    }
  }

  private record EqualEnds(List<End> ends, long relations) {}

  private final JoinGraph graph;
  private final Estimator estimator;
  private final Selectivity selectivity;
  private final List<EqualEnds> classes = new ArrayList<>();
  private final double[] selectivities;
  private final boolean[] isEquality;
  private final Map<Long, Edge> attachments = new HashMap<>();

  JoinEdges(JoinGraph graph, Estimator estimator) {
    this.graph = graph;
    this.estimator = estimator;
    selectivity = new Selectivity(column -> estimator.column(plan(graph.owner(column)), column));
    for (List<Column> columns : graph.equalColumns) {
      List<End> ends = Nodes.map(columns, this::end);
      classes.add(new EqualEnds(ends, ends.stream().mapToLong(end -> 1L << end.relation()).sum()));
    }
    selectivities = new double[graph.conjuncts.size()];
    isEquality = new boolean[selectivities.length];
    for (int i = 0; i < selectivities.length; i++) {
      Expr predicate = graph.conjuncts.get(i).predicate();
      selectivities[i] = selectivity.of(predicate);
      isEquality[i] =
          predicate instanceof Expr.Compare(var operator, _, _)
              && (operator == Comparison.EQUAL || operator == Comparison.NOT_DISTINCT);
    }
  }

  /// Whether a condition links the sets. Neither may be an attached relation.
  boolean areConnected(long a, long b) {
    for (EqualEnds equal : classes) {
      if ((equal.relations() & a) != 0 && (equal.relations() & b) != 0) {
        return true;
      }
    }
    for (JoinGraph.Conjunct conjunct : graph.conjuncts) {
      if (graph.isDue(conjunct, a, b)) {
        return true;
      }
    }
    return false;
  }

  /// Only the far set may be an attached relation.
  Edge between(long near, long far, double nearRows, double farRows) {
    double passing = 1;
    boolean hasEquality = false;
    for (int i = 0; i < selectivities.length; i++) {
      if (graph.isDue(graph.conjuncts.get(i), near, far)) {
        passing *= selectivities[i];
        hasEquality |= isEquality[i];
      }
    }
    JoinGraph.Relation attached = graph.attached(far);
    if (attached != null) {
      Edge edge = attachments.computeIfAbsent(far, _ -> attachment(attached, farRows));
      return new Edge(edge.keys(), edge.isHashed(), edge.growth() * passing);
    }
    List<EqualEnds> crossing = new ArrayList<>();
    for (EqualEnds equal : classes) {
      if ((equal.relations() & near) != 0 && (equal.relations() & far) != 0) {
        crossing.add(equal);
      }
    }
    List<Key> keys =
        Nodes.map(
            crossing,
            equal ->
                new Key(
                    standIn(equal, near, nearRows, crossing),
                    standIn(equal, far, farRows, crossing)));
    return new Edge(
        keys,
        hasEquality || !keys.isEmpty(),
        farRows * match(keys, Math.max(nearRows, farRows)).selectivity() * passing);
  }

  /// Picks one of a set's equal columns: from the relation that has most of the keys, so that a
  /// composite key stays whole, and then from the largest, which gains most from a key filter.
  private End standIn(EqualEnds equal, long set, double rows, List<EqualEnds> crossing) {
    End best = null;
    ColumnEstimate shared = null;
    for (End end : equal.ends()) {
      if ((set & 1L << end.relation()) != 0) {
        shared = shared == null ? end.estimate() : shared.meeting(end.estimate());
        if (best == null || rank(end, crossing) > rank(best, crossing)) {
          best = end;
        }
      }
    }
    requireNonNull(best);
    return new End(
        best.column(),
        best.relation(),
        best.estimate().meeting(requireNonNull(shared)).among(rows),
        best.reachesScan());
  }

  private static double rank(End end, List<EqualEnds> crossing) {
    int keys = 0;
    for (EqualEnds equal : crossing) {
      keys += (int) (equal.relations() >>> end.relation() & 1);
    }
    return keys - 1 / (1 + end.estimate().origin().rows());
  }

  private Edge attachment(JoinGraph.Relation relation, double rows) {
    Set<Column> own = new HashSet<>(relation.plan().output());
    // A null-aware join's own key stays the last.
    List<Expr> terms =
        Nodes.concat(
            Exprs.conjuncts(relation.condition()), Nodes.map(relation.keys(), Equality::of));
    List<Key> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    boolean isHashed = false;
    for (Expr term : terms) {
      Equality equality = Equality.across(term, column -> !own.contains(column));
      isHashed |= equality != null;
      if (equality instanceof Equality(Expr.ColumnRef(var near), Expr.ColumnRef(var far), _)) {
        keys.add(new Key(end(near), end(far)));
      } else {
        others.add(term);
      }
    }
    double largerRows = rows;
    for (Key key : keys) {
      largerRows = Math.max(largerRows, estimator.rows(plan(key.near().relation())));
    }
    KeyMatch match = match(keys, largerRows);
    double residual = selectivity.ofAll(others);
    double growth =
        switch (relation.kind()) {
          case LEFT -> Math.max(1, rows * match.selectivity() * residual);
          case SEMI -> match.matchedFraction(rows, residual);
          default -> KeyMatch.unmatched(match.matchedFraction(rows, residual));
        };
    return new Edge(keys, isHashed, growth);
  }

  private static KeyMatch match(List<Key> keys, double largerRows) {
    return new KeyMatch(
        Nodes.map(keys, key -> key.near().estimate()),
        Nodes.map(keys, key -> key.far().estimate()),
        largerRows);
  }

  private End end(Column column) {
    int relation = graph.owner(column);
    Plan plan = plan(relation);
    return new End(column, relation, estimator.column(plan, column), reachesScan(plan, column));
  }

  private Plan plan(int relation) {
    return graph.relations.get(relation).plan();
  }

  private static boolean reachesScan(Plan node, Column column) {
    return switch (node) {
      case Plan.Scan scan -> scan.output().contains(column);
      case Plan.UnionAll union ->
          union.output().contains(column)
              && reachesScan(
                  union.inputs().getFirst(),
                  union.sources().getFirst().get(union.output().indexOf(column)));
      case Plan.Filter _, Plan.Project _, Plan.Aggregate _, Plan.Join _ ->
          node.inputs().stream().anyMatch(input -> reachesScan(input, column));
      default -> false;
    };
  }
}
