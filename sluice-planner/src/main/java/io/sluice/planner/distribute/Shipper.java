package io.sluice.planner.distribute;

import io.sluice.data.vector.ShardMap;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.Tuning;
import io.sluice.plan.WindowKeys;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.planner.Planning;
import io.sluice.planner.check.PlacementChecker;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Gives an optimized statement the first kind of plan that is enabled and fits: FQS, Stream or
/// Remote Query. It also chooses the data nodes that take part, and has the result checked.
public final class Shipper {
  private static final String STREAMS_OFF = "enable_stream_operator is off";

  private final Plan optimized;
  private final Planning planning;
  private final Tuning tuning;
  private final NodePruning pruning;
  private final int anyNode;

  private Shipper(Plan optimized, Planning planning, ShardMap shards, int anyNode) {
    this.optimized = optimized;
    this.planning = planning;
    this.anyNode = anyNode;
    tuning = planning.tuning();
    pruning = new NodePruning(optimized, planning.functions(), shards);
  }

  /// @param anyNode runs the statement if any one data node can
  public static PlacedPlan place(Plan optimized, Planning planning, ShardMap shards, int anyNode) {
    Shipper shipper = new Shipper(optimized, planning, shards, anyNode);
    if (shards.nodeCount() == 1) {
      return PlacedPlan.local(optimized).withLookups(shipper.pruning.lookupsIn(optimized));
    }
    PlacedPlan placed =
        Distributor.needsDataNodes(optimized)
            ? shipper.place()
            : new PlacedPlan(PlacedPlan.Kind.LOCAL, optimized, List.of(), Map.of(), null);
    return PlacementChecker.checked(placed, planning.tuning())
        .withLookups(shipper.pruning.lookupsIn(placed.plan()));
  }

  private PlacedPlan place() {
    if (tuning.fastQueryShipping()) {
      OptionalInt only = WholeStatements.onlyNode(optimized, pruning, anyNode);
      if (only.isPresent()) {
        Plan whole = WholeStatements.onOneNode(optimized);
        return placed(PlacedPlan.Kind.FQS, whole, List.of(only.getAsInt()), null);
      }
      if (WholeStatements.isAlikeOnAllReplicas(optimized, tuning.preserveInsertionOrder())) {
        return placed(PlacedPlan.Kind.FQS, optimized, allNodes(), null);
      }
    }
    Optional<String> cause = Unshippable.function(optimized);
    Plan plan = distribute(tuning.streams() && cause.isEmpty());
    IdentityHashMap<Plan, Site> sites = Plans.sites(plan, tuning.nodeCount());
    if (cause.isEmpty()) {
      if (tuning.fastQueryShipping() && exchangesNothing(plan, sites)) {
        return placed(PlacedPlan.Kind.FQS, plan, participants(plan), null);
      }
      cause = Unshippable.joinedSource(plan, sites);
      if (tuning.streams() && cause.isEmpty()) {
        return placed(PlacedPlan.Kind.STREAM, plan, participants(plan), null);
      }
      plan = tuning.streams() ? distribute(false) : plan;
    }
    String reason = cause.orElse(STREAMS_OFF);
    return placed(PlacedPlan.Kind.REMOTE_QUERY, plan, participants(plan), reason);
  }

  private Plan distribute(boolean withStreams) {
    return Distributor.distribute(
        optimized,
        withStreams
            ? planning
            : new Planning(
                planning.statistics(),
                planning.functions(),
                planning.ids(),
                tuning.withoutStreams(),
                planning.hints()));
  }

  /// Whether each data node runs all of the statement by itself, and the coordinator at most passes
  /// their batches on.
  private static boolean exchangesNothing(Plan root, IdentityHashMap<Plan, Site> sites) {
    Plan shipped = root;
    if (root instanceof Plan.Output(Plan.Stream(var body, _, Routing.Gather(var keys)), _, _)
        && keys.isEmpty()) {
      shipped = body;
    }
    return Plans.preorder(shipped).stream()
        .allMatch(node -> sites.get(node) != Site.COORDINATOR && !needsOtherNodes(node));
  }

  private static boolean needsOtherNodes(Plan node) {
    return switch (node) {
      case Plan.Stream _, Plan.RowNumber _, Plan.Export _ -> true;
      case Plan.Window window -> WindowKeys.spansNodes(window);
      default -> false;
    };
  }

  /// As long as no rows are sent or shared out to data nodes, one that has none has nothing to do.
  private List<Integer> participants(Plan plan) {
    BitSet needed = new BitSet();
    for (Plan node : Plans.preorder(plan)) {
      Optional<BitSet> pruned =
          node instanceof Plan.Scan ? pruning.nodesOf(node) : Optional.empty();
      pruned.ifPresent(needed::or);
      boolean needsAll =
          switch (node) {
            case Plan.Scan(TableDefinition table, _, _, _) ->
                pruned.isEmpty() && !(table.distribution() instanceof Distribution.Replication);
            case Plan.Scan files -> files.relation().isOnDataNodes();
            case Plan.Insert insert ->
                insert.table().distribution() instanceof Distribution.Replication;
            case Plan.Stream stream -> !(stream.routing() instanceof Routing.Gather);
            case Plan.Share _ -> true;
            default -> false;
          };
      if (needsAll) {
        return allNodes();
      }
    }
    return needed.isEmpty() ? List.of(anyNode) : needed.stream().boxed().toList();
  }

  private List<Integer> allNodes() {
    return IntStream.range(0, tuning.nodeCount()).boxed().toList();
  }

  private PlacedPlan placed(
      PlacedPlan.Kind kind, Plan plan, List<Integer> nodes, @Nullable String reason) {
    Map<Integer, List<Integer>> scanNodes = new HashMap<>();
    List<Plan> operators = Plans.preorder(plan);
    for (int i = 0; i < operators.size(); i++) {
      Optional<BitSet> pruned = pruning.nodesOf(operators.get(i));
      if (operators.get(i) instanceof Plan.Scan && pruned.isPresent()) {
        scanNodes.put(i, pruned.get().stream().boxed().toList());
      }
    }
    return new PlacedPlan(kind, plan, nodes, scanNodes, reason);
  }
}
