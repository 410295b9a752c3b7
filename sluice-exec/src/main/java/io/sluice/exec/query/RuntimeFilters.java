package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.exec.spi.ColumnFilter;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Recursions;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Drops the probe rows that a finished build has no match for, as early as they can be tested.
///
/// Every node derives the same filters from the whole plan, since it may have to test rows for a
/// join that runs elsewhere. A test waits only for builds on the right of joins above it, so waits
/// form no cycle; [SharedCte] sees to the CTEs that both sides read.
final class RuntimeFilters {
  private static final String REMOVED_ROWS = "Rows Removed by Runtime Filter";

  private record Placed(JoinFilter filter, KeyTarget target) {}

  private record Cte(long rows, boolean isCopied) {}

  private final QueryGraph graph;
  private final JoinStreams streams;
  private final Map<Integer, Cte> ctes = new HashMap<>();
  private final IdentityHashMap<Plan, JoinFilter> ofJoins = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, List<Placed>> tests = new IdentityHashMap<>();

  RuntimeFilters(QueryGraph graph, JoinStreams streams) {
    this.graph = graph;
    this.streams = streams;
  }

  /// Finds the filters of the joins in and below the node, upper ones first.
  void plan(Plan node, Site site) {
    switch (node) {
      case Plan.Stream stream -> plan(stream.input(), stream.senders());
      case Plan.With with -> {
        plan(with.definition(), with.site());
        plan(with.body(), site);
      }
      case Plan.Recursive recursive -> {
        plan(recursive.seed(), site);
        Set<Plan> computedOnce = Recursions.invariants(recursive);
        Plans.preorder(recursive.step()).stream()
            .filter(computedOnce::contains)
            .forEach(part -> plan(part, site));
      }
      default -> {
        if (node instanceof Plan.Join join) {
          planJoin(join, site);
        }
        node.inputs().forEach(input -> plan(input, site));
      }
    }
  }

  /// Null if the join's keys are tested nowhere.
  @Nullable JoinFilter of(Plan.Join join) {
    return ofJoins.get(join);
  }

  /// Builds a scan with the filters that reach into it.
  Flow scanned(Plan.Scan scan, Function<List<KeyFilter>, Flow> newScan) {
    List<Placed> placed = testsOf(scan, true);
    if (placed.isEmpty()) {
      return newScan.apply(List.of());
    }
    LongAdder removed = newCounter(scan);
    Flow flow =
        newScan.apply(
            placed.stream()
                .map(
                    each ->
                        new KeyFilter(
                            each.target.column(), at -> counted(each, at, removed), false))
                .toList());
    placed.forEach(each -> each.filter.delay(each.target, flow.routes()));
    return flow;
  }

  /// Appends the tests of the rows that leave a node.
  Flow tested(Plan node, Flow rows) {
    Flow flow = rows;
    for (Placed each : testsOf(node, false)) {
      LongAdder removed = newCounter(node);
      Column column = each.target.column();
      int position = flow.columns().indexOf(column);
      Supplier<List<ColumnFilter>> filters = () -> counted(each, position, removed);
      flow =
          flow.decompressed(List.of(column))
              .through(new KeyFilterOperator(filters, !each.target.isCheck()), flow.columns());
      each.filter.delay(each.target, flow.routes());
    }
    return flow;
  }

  private void planJoin(Plan.Join join, Site site) {
    List<KeyTarget> targets = new ArrayList<>(KeyPushdown.targetsOf(join, site, graph.needed));
    targets.removeIf(target -> !target.isCheck() && !target.isInScan() && isSmall(target.node()));
    if (targets.isEmpty()) {
      return;
    }
    JoinFilter filter = new JoinFilter(graph, streams, join, site, copies(join, site), targets);
    SharedKeys.Stakes stakes = stakes(join, filter, targets);
    List<Integer> builders = graph.nodes(site);
    int here = graph.services.node();
    if (stakes == null || !stakes.payForSummaries(builders.size())) {
      targets.removeIf(target -> !filter.mayUseOwn(target));
    } else if (builders.contains(here) || stakes.receivers().contains(here)) {
      filter.shareThrough(new SharedKeys(graph, join, builders, stakes));
    }
    ofJoins.put(join, filter);
    for (KeyTarget target : targets) {
      tests.computeIfAbsent(target.node(), _ -> new ArrayList<>()).add(new Placed(filter, target));
    }
  }

  /// Null if little would wait for the keys of other nodes.
  private SharedKeys.@Nullable Stakes stakes(
      Plan.Join join, JoinFilter filter, List<KeyTarget> targets) {
    SortedMap<Integer, Double> probeBytes = new TreeMap<>();
    Set<Integer> receivers = new TreeSet<>();
    double probeRows = 0;
    for (KeyTarget target : targets) {
      if (!target.isCheck() && filter.mayNeedOthers(target)) {
        long rows = rows(target.node());
        probeRows += rows;
        probeBytes.merge(target.keyIndex(), rows * target.way().rowBytes(), Double::sum);
        receivers.addAll(graph.nodes(target.way().site()));
      }
    }
    // Few rows may still be wide, or be copied to every node.
    double load = probeBytes.values().stream().reduce(probeRows, Math::max);
    if (receivers.isEmpty() || load < graph.settings.tuning().streamMinRows()) {
      return null;
    }
    targets.stream()
        .filter(KeyTarget::isCheck)
        .forEach(check -> receivers.addAll(graph.nodes(check.way().site())));
    return new SharedKeys.Stakes(List.copyOf(receivers), probeBytes, rows(join.right()));
  }

  private JoinFilter.Copies copies(Plan.Join join, Site site) {
    if (site != Site.ALL_NODES) {
      return JoinFilter.Copies.ALWAYS;
    }
    if (!KeyPushdown.isNegotiated(join)) {
      return isCopied(join.right(), true) ? JoinFilter.Copies.ALWAYS : JoinFilter.Copies.NEVER;
    }
    Plan input = join.right().inputs().getFirst();
    return isCopied(input, false) && !isCopied(input, true)
        ? JoinFilter.Copies.NEVER
        : JoinFilter.Copies.IF_NEGOTIATED;
  }

  /// Whether every data node has all the rows of a node that runs on them all.
  ///
  /// @param mindsFilters whether it counts that the joins above thin out each copy differently
  private boolean isCopied(Plan node, boolean mindsFilters) {
    if (mindsFilters
        && tests.getOrDefault(node, List.of()).stream()
            .anyMatch(each -> each.filter.mayDifferByNode(each.target))) {
      return false;
    }
    return switch (node) {
      case Plan.Stream stream -> stream.routing() instanceof Routing.Broadcast;
      case Plan.Scan scan ->
          scan.relation() instanceof TableDefinition table
              && table.distribution() instanceof Distribution.Replication;
      case Plan.CteScan scan -> ofCte(scan).isCopied();
      case Plan.With with -> isCopied(with.body(), mindsFilters);
      case Plan.Share _, Plan.Write _ -> false;
      default -> node.inputs().stream().allMatch(input -> isCopied(input, mindsFilters));
    };
  }

  private boolean isSmall(Plan node) {
    return rows(node) < graph.settings.tuning().streamMinRows();
  }

  /// The rows of the largest source of a node, on all nodes together.
  private long rows(Plan node) {
    return switch (node) {
      case Plan.Scan scan ->
          scan.relation() instanceof FileSet files
              ? files.estimatedRows()
              : graph.services.tableRows(graph.operator(scan));
      case Plan.Series series -> series.rowCount();
      case Plan.Values values -> values.rows().size();
      case Plan.CteScan scan -> ofCte(scan).rows();
      case Plan.Limit limit -> Math.min(limit.count(), rows(limit.input()));
      default -> node.inputs().stream().mapToLong(this::rows).max().orElse(0);
    };
  }

  /// Remembered, since each CTE of a chain may read the one before it twice.
  private Cte ofCte(Plan.CteScan scan) {
    if (!ctes.containsKey(scan.cteId())) {
      for (Plan node : Plans.preorder(graph.root)) {
        if (node instanceof Plan.With with && with.cteId() == scan.cteId()) {
          ctes.put(
              with.cteId(), new Cte(rows(with.definition()), isCopied(with.definition(), false)));
        }
      }
    }
    return requireNonNull(ctes.get(scan.cteId()));
  }

  private List<Placed> testsOf(Plan node, boolean inScan) {
    return tests.getOrDefault(node, List.of()).stream()
        .filter(each -> each.target.isInScan() == inScan)
        .toList();
  }

  private LongAdder newCounter(Plan node) {
    LongAdder removed = new LongAdder();
    graph.profiler().counter(node, REMOVED_ROWS, removed::sum);
    return removed;
  }

  private static List<ColumnFilter> counted(Placed placed, int ordinal, LongAdder removed) {
    return placed.filter.filters(placed.target, ordinal).stream()
        .map(filter -> filter.countedBy(removed::add))
        .toList();
  }
}
