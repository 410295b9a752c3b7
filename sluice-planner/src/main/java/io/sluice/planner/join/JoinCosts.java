package io.sluice.planner.join;

import io.sluice.plan.Column;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.distribute.Costs;
import io.sluice.planner.distribute.JoinTable;
import io.sluice.planner.distribute.KeyFilters;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Recursions;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// What the executor's hash join costs, in units of one probe of a small table.
///
/// A finished build sends a filter on its keys down the probe side to the scan, so a selective
/// build also saves the work that lies between that scan and the join, streams included.
final class JoinCosts {
  private static final double OUTPUT = 0.3;
  private static final double OUTPUT_PER_LONG = 0.15;
  private static final double READ = 0.5;
  private static final double GROUP = 3;
  private static final double KEY_FILTER = 0.2;
  private static final int LONGS_OF_TEXT = 4;

  /// Some of the work remains however few rows pass a key filter.
  private static final double LEAST_FILTERED = 0.02;

  private final JoinGraph graph;
  private final JoinEdges edges;
  private final Estimator estimator;
  private final Set<Column> payload;
  private final JoinHints hints;

  /// Null on one node.
  private final @Nullable JoinPlaces places;

  /// The relations that change in each round of a recursion. They probe, so that the other side's
  /// table is built only once.
  private long changing;

  JoinCosts(
      JoinGraph graph,
      Estimator estimator,
      Set<Column> payload,
      JoinHints hints,
      @Nullable JoinPlaces places) {
    this.hints = hints;
    this.places = places;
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
    Candidate.Location location =
        places == null ? Candidate.Location.ONE_NODE : places.of(relation);
    double share = location.share();
    Candidate.Flow flow =
        new Candidate.Flow(relation, share * estimator.rows(source), share * work(input.plan()));
    return new Candidate(
        1L << relation, estimator.rows(input.plan()), width, 0, flow, location, 0, null);
  }

  /// Offers the joins of the two, either way round, if they can be joined.
  void join(Frontier a, Frontier b, boolean mayCross, Frontier joined) {
    if (graph.attached(a.set()) != null) {
      if (graph.attached(b.set()) == null) {
        join(b, a, mayCross, joined);
      }
      return;
    }
    JoinGraph.Relation attached = graph.attached(b.set());
    boolean isAllowed =
        attached == null
            ? mayCross || edges.areConnected(a.set(), b.set())
            : (attached.requires() & ~a.set()) == 0;
    if (!isAllowed) {
      return;
    }
    long set = a.set() | b.set();
    double aRows = a.cheapest().rows();
    JoinEdges.Edge edge = edges.between(a.set(), b.set(), aRows, b.cheapest().rows());
    double rows = Math.clamp(hints.rows(set, aRows * edge.growth()), 1, Estimator.MAX_ROWS);
    JoinKind kind = attached == null ? JoinKind.INNER : attached.kind();
    JoinKind mirror = Nodes.mirror(kind);
    boolean aMustProbe =
        hints.fixesSides(set) ? hints.mayBuild(set, b.set()) : (a.set() & changing) != 0;
    boolean bMustProbe = !aMustProbe && (hints.fixesSides(set) || (b.set() & changing) != 0);
    if (mirror == null || !bMustProbe) {
      offer(kind, a, b, edge, rows, joined);
    }
    if (mirror != null && !aMustProbe) {
      offer(mirror, b, a, edge.mirrored(), rows, joined);
    }
  }

  private void offer(
      JoinKind kind,
      Frontier probes,
      Frontier builds,
      JoinEdges.Edge edge,
      double rows,
      Frontier joined) {
    long set = probes.set() | builds.set();
    JoinEdges.Edge used =
        hints.loops(set) && !JoinTable.isNullAware(kind)
            ? new JoinEdges.Edge(List.of(), false, edge.growth())
            : edge;
    BiFunction<Candidate, Candidate, List<JoinPlaces.Meeting>> meetings =
        places == null
            ? (_, _) -> JoinPlaces.Meeting.ON_ONE_NODE
            : places.between(kind, set, used, rows);
    for (Candidate probe : probes.candidates) {
      for (Candidate build : builds.candidates) {
        Candidate.Step step = new Candidate.Step(kind, probe, build, edge.keys());
        for (JoinPlaces.Meeting meeting : meetings.apply(probe, build)) {
          joined.offer(cost(step, used.isHashed(), rows, meeting));
        }
      }
    }
  }

  private Candidate cost(
      Candidate.Step step, boolean isHashed, double rows, JoinPlaces.Meeting meeting) {
    Candidate probe = step.probe();
    Candidate build = step.build();
    Candidate.Flow flow = probe.flow();
    double width = probe.width() + build.width();
    double builtRows = build.rows() * meeting.buildShare();
    double settled =
        probe.settledCost()
            + build.cost()
            + builtRows * Costs.building(build.width())
            + meeting.settledCost();
    double passing = isHashed ? passingKeyFilters(step) : 1;
    if (passing < 1) {
      settled += flow.scannedRows() * KEY_FILTER;
    }
    double probing = probe.rows() * meeting.probeShare() * Costs.probing(builtRows, isHashed);
    double flowing =
        (flow.cost() + meeting.probeCost() + probing)
                * (LEAST_FILTERED + (1 - LEAST_FILTERED) * passing)
            + rows * meeting.result().share() * (OUTPUT + OUTPUT_PER_LONG * width);
    int source = step.kind().outputsLeft() && step.kind() != JoinKind.RIGHT ? flow.source() : -1;
    long set = probe.set() | build.set();
    return new Candidate(
        set,
        rows,
        width,
        settled,
        new Candidate.Flow(source, flow.scannedRows() * passing, flowing),
        meeting.result(),
        probe.defied() | build.defied() | meeting.defied() | hints.defied(set, isHashed),
        step);
  }

  /// The fraction of the probe side's scan that the build's keys let through.
  private static double passingKeyFilters(Candidate.Step step) {
    double passing = 1;
    for (JoinEdges.Key key : step.keys()) {
      if (step.kind().dropsUnmatchedLeft()
          && key.near().reachesScan()
          && key.near().relation() == step.probe().flow().source()) {
        passing =
            Math.min(
                passing,
                KeyFilters.matching(
                    key.near().estimate(), key.far().estimate(), step.build().rows()));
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
