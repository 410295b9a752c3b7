package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;
import static java.util.Objects.requireNonNull;

import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.planner.check.Rows.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Checks the operators that carry an order from node to node: CTEs, unions, row numbers and
/// writes.
final class OrderCheck {
  private record Cte(Site site, Rows rows) {}

  private final Map<Integer, Cte> ctes = new HashMap<>();
  private final PlacementChecker checker;

  OrderCheck(PlacementChecker checker) {
    this.checker = checker;
  }

  Rows with(Plan.With with, Site site) {
    require(
        with.site() == Site.COORDINATOR || !checker.orders.mustKeep(with.definition()),
        with,
        "a CTE keeps its order only on the coordinator");
    ctes.put(with.cteId(), new Cte(with.site(), checker.finished(with.definition(), with.site())));
    Rows body = checker.finished(with.body(), site);
    ctes.remove(with.cteId());
    return body;
  }

  Rows cteScan(Plan.CteScan scan, Site site) {
    require(ctes.containsKey(scan.cteId()), scan, "its CTE is not defined above it");
    Cte cte = requireNonNull(ctes.get(scan.cteId()));
    if (site == Site.ONE_NODE && cte.rows.layout() == Layout.COPIED) {
      return Rows.complete(site);
    }
    require(site == cte.site, scan, "its CTE is on other nodes");
    return Rows.unordered(
        cte.rows.layout(), cte.rows.key().carriedTo(scan.output(), scan.sources()));
  }

  Rows union(Plan.UnionAll union, Site site) {
    List<Rows> branches =
        union.inputs().stream().map(input -> checker.finished(input, site)).toList();
    Layout layout = branches.getFirst().layout();
    require(
        branches.stream().allMatch(branch -> branch.layout() == layout),
        union,
        "a replica beside a distributed branch must be read once");
    HashKey key =
        IntStream.range(0, branches.size())
            .mapToObj(i -> branches.get(i).key().carriedTo(union.output(), union.sources().get(i)))
            .reduce(HashKey::commonWith)
            .orElseThrow();
    return Rows.unordered(layout, key)
        .withOrder(branches.stream().allMatch(Rows::hasGlobalBatches), List.of());
  }

  Rows insert(Plan.Insert insert, Site site) {
    require(site == Site.ALL_NODES, insert, "a write runs on all data nodes");
    Rows input = checker.visit(insert.input(), site, true);
    require(!input.arePartialStates(), insert, "partial aggregates cannot be stored");
    if (checker.orders.mustKeep(insert.input()) && !(insert.input() instanceof Plan.Stream)) {
      requireOneOrder(input, insert);
    }
    HashKey key = input.key();
    boolean isPlaced =
        switch (insert.table().distribution()) {
          case Distribution.Replication _ ->
              input.layout() == Layout.COPIED && checker.orders.mustKeep(insert.input());
          case Distribution.RoundRobin _ -> input.layout() == Layout.PARTITIONED;
          case Distribution.Hash(var ordinals) ->
              key.size() == ordinals.size()
                  && key.holdsAtEveryPosition(
                      position ->
                          key.shows(position, insert.columns().get(ordinals.get(position)), true));
        };
    require(isPlaced, insert, "rows do not arrive on the nodes that store them");
    return input;
  }

  static void requireOneOrder(Rows rows, Plan consumer) {
    require(
        rows.layout() == Layout.TOGETHER || rows.hasGlobalBatches(),
        consumer,
        "the data nodes share no order for these rows");
  }

  Rows inSequence(Plan.Unary node, Site site) {
    require(site == Site.COORDINATOR, node, "it must run on the coordinator");
    return checker.finished(node.input(), site);
  }

  Rows share(Plan.Share share, Site site) {
    Rows input = checker.finished(share.input(), site);
    require(input.layout() == Layout.COPIED, share, "only copies can be shared out");
    require(!share.keys().isEmpty(), share, "it has no key to hash");
    return Rows.unordered(Layout.PARTITIONED, HashKey.of(share.keys()));
  }
}
