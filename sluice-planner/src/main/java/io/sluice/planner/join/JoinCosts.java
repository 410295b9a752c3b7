package io.sluice.planner.join;

import io.sluice.plan.Column;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.estimate.ColumnEstimate;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.estimate.KeyMatch;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Recursions;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What the executor's hash join costs, in units of one probe of a small table.
///
/// A finished build sends a filter on its keys down the probe side to the scan, so a selective
/// build also saves the work that lies between that scan and the join.
final class JoinCosts {
  private static final double BUILD = 3;
  private static final double BUILD_PER_LONG = 0.6;
  private static final double OUTPUT = 0.3;
  private static final double OUTPUT_PER_LONG = 0.15;
  private static final double READ = 0.5;
  private static final double GROUP = 3;
  private static final double KEY_FILTER = 0.2;
  private static final double PAIR = 0.5;
  private static final int LONGS_OF_TEXT = 4;

  /// A table of this many rows doubles the cost of a probe, by missing the cache.
  private static final double LARGE_TABLE_ROWS = 1_000_000;

  /// Some of the work remains however few rows pass a key filter.
  private static final double LEAST_FILTERED = 0.02;

  private final JoinGraph graph;
  private final JoinEdges edges;
  private final Estimator estimator;
  private final Set<Column> payload;

  /// The relations that change in each round of a recursion. They probe, so that the other side's
  /// table is built only once.
  private long changing;

  JoinCosts(JoinGraph graph, Estimator estimator, Set<Column> payload) {
    this.graph = graph;
    this.edges = new JoinEdges(graph, estimator);
    this.estimator = estimator;
    this.payload = payload;
    for (int i = 0; i < graph.relations.size(); i++) {
      changing |= Recursions.readsWork(graph.relations.get(i).plan()) ? 1L << i : 0;
    }
  }

  Candidate single(int relation) {
    JoinGraph.Relation input = graph.relations.get(relation);
    double width = 0;
    for (Column column : input.plan().output()) {
      if (payload.contains(column)) {
        width += column.type().lanes() == 0 ? LONGS_OF_TEXT : column.type().lanes();
      }
    }
    Plan source = input.plan();
    while (!(source instanceof Plan.Filter(Plan.Leaf _, _)) && !source.inputs().isEmpty()) {
      source = source.inputs().getFirst();
    }
    Candidate.Flow flow = new Candidate.Flow(relation, estimator.rows(source), work(input.plan()));
    return new Candidate(1L << relation, estimator.rows(input.plan()), width, 0, flow, null);
  }

  /// The cheaper way round to join the two, or null if they cannot be joined.
  @Nullable Candidate join(Candidate a, Candidate b, boolean mayCross) {
    if (graph.attached(a.set()) != null) {
      return graph.attached(b.set()) == null ? join(b, a, mayCross) : null;
    }
    JoinGraph.Relation attached = graph.attached(b.set());
    boolean isAllowed =
        attached == null
            ? mayCross || edges.areConnected(a.set(), b.set())
            : (attached.requires() & ~a.set()) == 0;
    if (!isAllowed) {
      return null;
    }
    JoinEdges.Edge edge = edges.between(a.set(), b.set(), a.rows(), b.rows());
    double rows = Math.clamp(a.rows() * edge.growth(), 1, Estimator.MAX_ROWS);
    JoinKind kind = attached == null ? JoinKind.INNER : attached.kind();
    Candidate straight = cost(new Candidate.Step(kind, a, b, edge.keys()), edge.isHashed(), rows);
    JoinKind mirror = Nodes.mirror(kind);
    if (mirror == null || (a.set() & changing) != 0) {
      return straight;
    }
    List<JoinEdges.Key> mirroredKeys = Nodes.map(edge.keys(), JoinEdges.Key::mirrored);
    Candidate flipped = cost(new Candidate.Step(mirror, b, a, mirroredKeys), edge.isHashed(), rows);
    return (b.set() & changing) != 0 || flipped.cost() < straight.cost() ? flipped : straight;
  }

  private static Candidate cost(Candidate.Step step, boolean isHashed, double rows) {
    Candidate probe = step.probe();
    Candidate build = step.build();
    Candidate.Flow flow = probe.flow();
    double width = probe.width() + build.width();
    double settled =
        probe.settledCost()
            + build.cost()
            + build.rows() * (BUILD + BUILD_PER_LONG * build.width());
    double passing = passingKeyFilters(step);
    if (passing < 1) {
      settled += flow.scannedRows() * KEY_FILTER;
    }
    double perProbe =
        isHashed ? 1 + Math.min(2, build.rows() / LARGE_TABLE_ROWS) : PAIR * build.rows();
    double flowing =
        (flow.cost() + probe.rows() * perProbe) * (LEAST_FILTERED + (1 - LEAST_FILTERED) * passing)
            + rows * (OUTPUT + OUTPUT_PER_LONG * width);
    int source = step.kind().outputsLeft() && step.kind() != JoinKind.RIGHT ? flow.source() : -1;
    return new Candidate(
        probe.set() | build.set(),
        rows,
        width,
        settled,
        new Candidate.Flow(source, flow.scannedRows() * passing, flowing),
        step);
  }

  /// The fraction of the probe side's scan that the build's keys let through.
  private static double passingKeyFilters(Candidate.Step step) {
    double passing = 1;
    for (JoinEdges.Key key : step.keys()) {
      if (step.kind().dropsUnmatchedLeft()
          && key.near().reachesScan()
          && key.near().relation() == step.probe().flow().source()) {
        ColumnEstimate built = key.far().estimate();
        double values = Math.min(step.build().rows(), built.distinct());
        passing = Math.min(passing, values / KeyMatch.sharedDomain(key.near().estimate(), built));
      }
    }
    return passing;
  }

  /// The work inside a relation that a key filter could save.
  private double work(Plan node) {
    return switch (node) {
      case Plan.Leaf _, Plan.Filter(Plan.Leaf _, _) -> READ * estimator.rows(node);
      case Plan.Aggregate(var input, _, _, _) -> GROUP * estimator.rows(input) + work(input);
      case Plan.Join join -> estimator.rows(join.left()) + work(join.left());
      default -> node.inputs().stream().mapToDouble(this::work).sum();
    };
  }
}
