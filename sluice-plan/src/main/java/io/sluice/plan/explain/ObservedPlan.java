package io.sluice.plan.explain;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.JoinRouting;
import io.sluice.plan.NeededColumns;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Catalog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Says of each operator of a plan where it stands, where it runs, and what it did there.
final class ObservedPlan {
  /// The detail that tells how a stream moved its rows, whatever the plan said.
  static final String STREAM_TYPE = "Stream Type";

  static final String BYTES_SENT = "Bytes Sent";

  private final PlacedPlan placed;
  private final List<Integer> members;
  private final List<Plan> operators;
  private final ExprPrinter printer;
  private final NeededColumns needed;
  private final IdentityHashMap<Plan, Integer> indexes = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Plan> parents = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Site> sites;
  private final Map<Integer, Plan.With> ctes = new HashMap<>();
  private final Map<Integer, List<OperatorProfile>> profiles;

  ObservedPlan(PlacedPlan placed, List<Integer> members, List<OperatorProfile> profiles) {
    this.placed = placed;
    this.members = members;
    operators = Plans.preorder(placed.plan());
    printer = new ExprPrinter(operators);
    needed = new NeededColumns(placed.plan());
    sites = Plans.sites(placed.plan(), members.size());
    for (Plan node : operators) {
      indexes.put(node, indexes.size());
      node.inputs().forEach(input -> parents.put(input, node));
      if (node instanceof Plan.With with) {
        ctes.put(with.cteId(), with);
      }
    }
    this.profiles =
        profiles.stream()
            .sorted(Comparator.comparingInt(OperatorProfile::node))
            .collect(Collectors.groupingBy(OperatorProfile::operator));
  }

  PlacedPlan placed() {
    return placed;
  }

  /// In [Plans#preorder].
  List<Plan> operators() {
    return operators;
  }

  ExprPrinter printer() {
    return printer;
  }

  boolean hasRun() {
    return !profiles.isEmpty();
  }

  NeededColumns needed() {
    return needed;
  }

  int indexOf(Plan node) {
    return requireNonNull(indexes.get(node));
  }

  @Nullable Plan parent(Plan node) {
    return parents.get(node);
  }

  /// Its inputs or, for the reader of a CTE, that CTE's definition.
  List<Plan> sourcesOf(Plan node) {
    return switch (node) {
      case Plan.CteScan scan -> List.of(requireNonNull(ctes.get(scan.cteId())).definition());
      case Plan.With with -> List.of(with.body());
      default -> node.inputs();
    };
  }

  /// The node and all that its rows come from, each before its sources.
  List<Plan> upstreamOf(Plan node) {
    List<Plan> upstream = new ArrayList<>(List.of(node));
    Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < upstream.size(); i++) {
      sourcesOf(upstream.get(i)).stream().filter(seen::add).forEach(upstream::add);
    }
    return upstream;
  }

  List<Plan> readersOf(Plan.With with) {
    return operators.stream()
        .filter(node -> node instanceof Plan.CteScan scan && scan.cteId() == with.cteId())
        .toList();
  }

  /// Where the operator puts out its rows: for a stream, its receivers.
  Site site(Plan node) {
    return requireNonNull(sites.get(node));
  }

  /// The data nodes on which the operator can have rows.
  List<Integer> nodesOf(Plan node) {
    return node instanceof Plan.Filter(Plan.Scan scan, _)
        ? nodesOf(scan)
        : placed.scanNodes().getOrDefault(indexOf(node), nodesOf(site(node)));
  }

  List<Integer> nodesOf(Site site) {
    return switch (site) {
      case COORDINATOR -> List.of();
      case ONE_NODE -> placed.nodes().stream().limit(1).toList();
      case ALL_NODES -> placed.nodes();
    };
  }

  /// Whether a scan leaves out some of the nodes that run the operators above it.
  boolean isPruned(Plan.Scan scan) {
    return nodesOf(scan).size() < nodesOf(site(scan)).size();
  }

  String nameOf(Site site) {
    return site == Site.COORDINATOR ? "Coordinator" : nameOf(nodesOf(site));
  }

  String nameOf(List<Integer> nodes) {
    if (nodes.isEmpty()) {
      return "None";
    }
    return nodes.size() == members.size()
        ? "All datanodes"
        : nodes.stream().map(this::nodeName).collect(Collectors.joining(", "));
  }

  String nodeName(int node) {
    return Catalog.nameOfMember(members.get(node));
  }

  List<OperatorProfile> profilesOf(Plan node) {
    return profiles.getOrDefault(indexOf(node), List.of());
  }

  PerNode rows(Plan node) {
    return perNode(profilesOf(node), nodesOf(node), site(node), OperatorProfile::rows);
  }

  /// Of an operator and those that are shown as part of it. A stream works at both its ends.
  PerNode cpuNanos(Plan node, List<Plan> parts) {
    List<OperatorProfile> all = parts.stream().flatMap(part -> profilesOf(part).stream()).toList();
    if (node instanceof Plan.Stream stream && site(node) != Site.ALL_NODES) {
      Site senders = stream.senders() == Site.COORDINATOR ? site(node) : stream.senders();
      return perNode(all, nodesOf(senders), senders, OperatorProfile::cpuNanos);
    }
    return perNode(all, nodesOf(node), site(node), OperatorProfile::cpuNanos);
  }

  /// The sum over all nodes.
  long counter(Plan node, String label) {
    return profilesOf(node).stream()
        .mapToLong(profile -> profile.counters().getOrDefault(label, 0L))
        .sum();
  }

  /// The type that the stream ran as, or else the one that is planned.
  String streamType(Plan.Stream stream) {
    return observedType(stream).orElseGet(() -> OperatorLabels.plannedType(stream));
  }

  /// Whether it is a stream that was held in reserve, and was not needed.
  boolean isHidden(Plan node) {
    return node instanceof Plan.Stream stream
        && stream.routing() instanceof JoinRouting routing
        && routing.isDormant()
        && observedType(stream).isEmpty();
  }

  /// Whether it is a stream that left all its rows where they were.
  boolean isIdle(Plan node) {
    return isHidden(node)
        || node instanceof Plan.Stream stream && streamType(stream).equals("LOCAL");
  }

  private Optional<String> observedType(Plan.Stream stream) {
    return profilesOf(stream).stream()
        .flatMap(profile -> Optional.ofNullable(profile.details().get(STREAM_TYPE)).stream())
        .findFirst();
  }

  private PerNode perNode(
      List<OperatorProfile> parts,
      List<Integer> nodes,
      Site site,
      ToLongFunction<OperatorProfile> amount) {
    long total = parts.stream().mapToLong(amount).sum();
    if (site == Site.COORDINATOR) {
      return new PerNode(List.of(total), List.of(), total);
    }
    long[] amounts = new long[members.size()];
    parts.stream()
        .filter(part -> part.node() >= 0)
        .forEach(part -> amounts[part.node()] += amount.applyAsLong(part));
    return new PerNode(Arrays.stream(amounts).boxed().toList(), nodes, total);
  }
}
