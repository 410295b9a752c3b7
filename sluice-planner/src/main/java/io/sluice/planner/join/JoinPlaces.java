package io.sluice.planner.join;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Tuning;
import io.sluice.planner.distribute.Costs;
import io.sluice.planner.distribute.JoinPath;
import io.sluice.planner.distribute.JoinTable;
import io.sluice.planner.distribute.JoinWay;
import io.sluice.planner.distribute.KeyFilters;
import io.sluice.planner.distribute.Move;
import io.sluice.planner.distribute.Network;
import io.sluice.planner.distribute.Placement;
import io.sluice.planner.distribute.Spread;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/// Where the sets of a [JoinGraph] can meet in a cluster, and what it costs to bring them there.
///
/// A placement names a class of equal columns by its first member. One that no later join or
/// grouping can use counts as scattered, so that few candidates are kept.
final class JoinPlaces {
  /// One way for two inputs to meet. Costs are in probes.
  ///
  /// @param probeCost the part that shrinks with the probe's rows
  /// @param probeShare the fraction of the probe's rows on the busiest node
  record Meeting(
      double probeCost,
      double settledCost,
      double probeShare,
      double buildShare,
      Candidate.Location result,
      long defied) {
    static final List<Meeting> ON_ONE_NODE =
        List.of(new Meeting(0, 0, 1, 1, Candidate.Location.ONE_NODE, 0));
  }

  /// A column or a class of them, which a set carries until it has all the `readers`.
  ///
  /// @param readers all bits if it is needed after the joins
  private record Carried(long owners, long readers, double bytes) {}

  /// Stands for an equality of expressions, on which no input is hashed.
  private static final Column COMPUTED = new Column(-1, "key", SqlType.BIGINT);

  private final JoinGraph graph;
  private final Estimator estimator;
  private final Tuning tuning;
  private final Network network;
  private final JoinHints hints;
  private final Whereabouts whereabouts;
  private final Map<Column, Column> representatives = new HashMap<>();
  private final List<Column> grouping;

  /// For each representative, the relations whose joins may have it as a key.
  private final Map<Column, Long> joiners = new HashMap<>();

  private final List<Carried> carried = new ArrayList<>();
  private final Map<Long, Double> rowBytes = new HashMap<>();
  private final double[] scannedRows;
  private final double groups;

  /// @param grouping the keys by which the operator above the joins wants rows together
  JoinPlaces(
      JoinGraph graph,
      Estimator estimator,
      Tuning tuning,
      JoinHints hints,
      Whereabouts whereabouts,
      Set<Column> payload,
      List<Column> grouping) {
    this.graph = graph;
    this.estimator = estimator;
    this.tuning = tuning;
    this.hints = hints;
    this.whereabouts = whereabouts;
    network = new Network(tuning.nodeCount());
    for (List<Column> equal : graph.equalColumns) {
      equal.forEach(column -> representatives.put(column, equal.getFirst()));
      addJoiners(equal, graph.relationsOf(equal));
    }
    for (int i = 0; i < graph.relations.size(); i++) {
      JoinGraph.Relation relation = graph.relations.get(i);
      Set<Column> read = Exprs.columns(relation.condition());
      relation.keys().forEach(key -> Collections.addAll(read, key.left(), key.right()));
      addJoiners(read, 1L << i | relation.requires());
    }
    graph.conjuncts.forEach(each -> addJoiners(Exprs.columns(each.predicate()), each.relations()));
    findCarried(payload);
    scannedRows =
        graph.relations.stream().mapToDouble(each -> estimator.scannedRows(each.plan())).toArray();
    this.grouping = Nodes.map(grouping, this::representative);
    groups =
        grouping.stream()
            .filter(column -> graph.relationsOf(List.of(column)) != 0)
            .mapToDouble(column -> estimator.distinct(plan(graph.owner(column)), column))
            .reduce(1, (a, b) -> a * b);
  }

  Candidate.Location of(int relation) {
    Plan plan = plan(relation);
    Placement placement = whereabouts.of(plan);
    if (placement instanceof Spread spread) {
      placement = spread.renamed(plan.output(), Nodes.map(plan.output(), this::representative));
    }
    return new Candidate.Location(
        placement, placement instanceof Spread ? network.evenShare() : 1, 0);
  }

  /// The ways for candidates of two sets to meet.
  ///
  /// @param rows those of the result
  BiFunction<Candidate, Candidate, List<Meeting>> between(
      JoinKind kind, long set, JoinEdges.Edge edge, double rows) {
    List<Plan.JoinKey> keys = new ArrayList<>();
    List<List<Plan.JoinKey>> subsets = new ArrayList<>();
    for (JoinEdges.Key key : edge.keys()) {
      Column near = representative(key.near().column());
      keys.add(new Plan.JoinKey(near, representative(key.far().column()), false));
      if (edge.keys().size() > 1 && isUseful(near, set)) {
        subsets.add(List.of(keys.getLast()));
      }
    }
    if (keys.isEmpty() && edge.isHashed()) {
      keys.add(new Plan.JoinKey(COMPUTED, COMPUTED, false));
    }
    JoinTable table = new JoinTable(tuning, kind, keys, false, false, subsets);
    return (probe, build) -> {
      JoinTable.Input left = input(probe);
      JoinTable.Input right = input(build);
      List<Meeting> meetings = new ArrayList<>();
      for (JoinWay way : table.ways(left, right)) {
        double probeShare =
            shareAfter(way.left(), probe, way, keys, edge.keys(), JoinEdges.Key::near);
        double buildShare =
            shareAfter(way.right(), build, way, keys, edge.keys(), JoinEdges.Key::far);
        // Padded rows lie where their preserved side does.
        boolean followsRight =
            way.kind() == JoinPath.Kind.COPY_LEFT
                || way.kind() == JoinPath.Kind.BY_KEY && kind.hasTrailingRows();
        Placement result =
            followsRight ? way.rightAfter(right.placement()) : way.leftAfter(left.placement());
        double probeCost = cost(way.left(), probe, left.bytes(), probeShare);
        double fixed = isFiltered(probe) ? cost(way.left(), probe, 0, probeShare) : probeCost;
        meetings.add(
            new Meeting(
                probeCost - fixed,
                cost(way.right(), build, right.bytes(), buildShare) + fixed,
                probeShare,
                buildShare,
                location(result, followsRight ? buildShare : probeShare, set, rows),
                hints.defied(left.hints(), way.left()) | hints.defied(right.hints(), way.right())));
      }
      return meetings;
    };
  }

  /// The cheapest, once its rows are where the operator above wants them.
  Candidate best(Frontier frontier) {
    return Collections.min(
        frontier.candidates, Comparator.comparingDouble(each -> each.cost() + regrouping(each)));
  }

  /// The placement in the plan's own columns.
  Placement placementOf(Candidate candidate, Plan plan) {
    return candidate.location().placement() instanceof Spread spread
        ? spread.renamed(Nodes.map(plan.output(), this::representative), plan.output())
        : candidate.location().placement();
  }

  private double regrouping(Candidate candidate) {
    if (grouping.isEmpty()
        || !(candidate.location().placement() instanceof Spread spread)
        || spread.keepsTogether(grouping)) {
      return 0;
    }
    double rows = Math.min(candidate.rows(), groups * tuning.nodeCount());
    return cost(
        Move.REDISTRIBUTE, candidate, rows * rowBytes(candidate.set()), network.evenShare());
  }

  /// Whether the keys of a build could reach its scan through a stream.
  private boolean isFiltered(Candidate probe) {
    int source = probe.flow().source();
    return source >= 0 && KeyFilters.crossStreams(scannedRows[source], tuning);
  }

  private JoinTable.Input input(Candidate candidate) {
    return new JoinTable.Input(
        candidate.location().placement(),
        candidate.rows() * rowBytes(candidate.set()),
        hints.movesOf(candidate.set()));
  }

  private double cost(Move move, Candidate input, double bytes, double shareAfter) {
    Candidate.Location from = input.location();
    return network.cost(move, from.placement(), bytes, from.share(), shareAfter) / Costs.ONE_PROBE;
  }

  /// @param keys lines up with `ends`, unless the equality is computed
  private double shareAfter(
      Move move,
      Candidate input,
      JoinWay way,
      List<Plan.JoinKey> keys,
      List<JoinEdges.Key> ends,
      Function<JoinEdges.Key, JoinEdges.End> side) {
    return switch (move) {
      case NONE, ANNOUNCE -> input.location().share();
      case BROADCAST, TO_ONE_NODE, GATHER -> 1;
      case SCATTER -> network.evenShare();
      case SHARE, REDISTRIBUTE -> {
        double values = ends.isEmpty() ? input.rows() : 1;
        for (int i = 0; i < ends.size(); i++) {
          values *=
              way.keys().contains(keys.get(i)) ? side.apply(ends.get(i)).estimate().distinct() : 1;
        }
        yield network.hashedShare(Math.min(values, input.rows()), 0);
      }
    };
  }

  private Candidate.Location location(Placement placement, double share, long set, double rows) {
    if (placement instanceof Spread spread && !isUseful(spread, set)) {
      return new Candidate.Location(Spread.SCATTERED, share, 0);
    }
    Move saved = placement instanceof Spread ? Move.REDISTRIBUTE : Move.BROADCAST;
    double worth = network.cost(saved, Spread.SCATTERED, rows * rowBytes(set), share, share);
    return new Candidate.Location(placement, share, worth / Costs.ONE_PROBE);
  }

  private boolean isUseful(Spread spread, long set) {
    for (Set<Column> part : spread.key()) {
      if (part.stream().noneMatch(column -> isUseful(column, set))) {
        return false;
      }
    }
    return !spread.key().isEmpty();
  }

  private boolean isUseful(Column representative, long set) {
    return (joiners.getOrDefault(representative, 0L) & ~set) != 0
        || grouping.contains(representative);
  }

  private double rowBytes(long set) {
    return rowBytes.computeIfAbsent(
        set,
        _ -> {
          double bytes = 1;
          for (Carried each : carried) {
            bytes += (each.owners & set) != 0 && (each.readers & ~set) != 0 ? each.bytes : 0;
          }
          return bytes;
        });
  }

  private void findCarried(Set<Column> payload) {
    Map<Column, Carried> byClass = new LinkedHashMap<>();
    for (int i = 0; i < graph.relations.size(); i++) {
      for (Column column : plan(i).output()) {
        Column representative = representative(column);
        long readers = payload.contains(column) ? -1 : joiners.getOrDefault(representative, 0L);
        byClass.merge(
            representative,
            new Carried(1L << i, readers, estimator.bytes(column)),
            (a, b) -> new Carried(a.owners | b.owners, a.readers | b.readers, a.bytes));
      }
    }
    carried.addAll(byClass.values());
  }

  private void addJoiners(Collection<Column> columns, long relations) {
    columns.forEach(column -> joiners.merge(representative(column), relations, (a, b) -> a | b));
  }

  private Column representative(Column column) {
    return representatives.getOrDefault(column, column);
  }

  private Plan plan(int relation) {
    return graph.relations.get(relation).plan();
  }
}
