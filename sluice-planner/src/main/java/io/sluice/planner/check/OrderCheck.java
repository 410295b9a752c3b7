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
    Rows defined = checker.finished(with.definition(), with.site());
    boolean isOrdered = checker.orders.mustKeep(with.definition());
    if (isOrdered && defined.layout() == Layout.PARTITIONED) {
      requireOneOrder(defined, with);
    }
    ctes.put(with.cteId(), new Cte(with.site(), defined.withOrder(isOrdered, List.of())));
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
            cte.rows.layout(), cte.rows.key().carriedTo(scan.output(), scan.sources()))
        .withOrder(cte.rows.hasGlobalBatches(), List.of());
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
    // A branch without an order of its own still has its own lanes, between its neighbours'.
    boolean hasGlobalBatches =
        IntStream.range(0, branches.size())
            .allMatch(
                i ->
                    branches.get(i).hasGlobalBatches()
                        || !checker.orders.mustKeep(union.inputs().get(i)));
    return Rows.unordered(layout, key).withOrder(hasGlobalBatches, List.of());
  }

  Rows insert(Plan.Insert insert, Site site) {
    require(site == Site.ALL_NODES, insert, "a write runs on all data nodes");
    Rows input = checker.visit(insert.input(), site, true);
    require(!input.arePartialStates(), insert, "partial aggregates cannot be stored");
    if (checker.orders.mustKeep(insert.input())
        && input.layout() == Layout.PARTITIONED
        && !splitsBatches(insert.input())) {
      requireOneOrder(input, insert);
    }
    HashKey key = input.key();
    boolean isPlaced =
        switch (insert.table().distribution()) {
          case Distribution.Replication _ ->
              input.layout() == Layout.COPIED && hasOneOrderInAllCopies(insert.input());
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

  /// A table keeps the order within each shard, so the last step before it may tear batches apart.
  private boolean splitsBatches(Plan rows) {
    return rows instanceof Plan.Stream
        || rows instanceof Plan.Share share && isCutAlike(share.input());
  }

  /// A row's place is its id, and so must be the same in every replica.
  private boolean hasOneOrderInAllCopies(Plan rows) {
    return checker.orders.mustKeep(rows)
        && switch (rows) {
          case Plan.Stream stream ->
              stream.senders() != Site.ALL_NODES || checker.orders.isTotal(stream);
          case Plan.Scan _, Plan.Series _, Plan.Values _ -> true;
          case Plan.Filter _, Plan.Project _, Plan.Expand _, Plan.UnionAll _ ->
              rows.inputs().stream().allMatch(this::isCutAlike);
          default -> false;
        };
  }

  /// Whether every node makes the same batches of these rows, by itself.
  private boolean isCutAlike(Plan rows) {
    return !(rows instanceof Plan.Stream) && hasOneOrderInAllCopies(rows);
  }

  static void requireOneOrder(Rows rows, Plan consumer) {
    require(
        rows.layout() == Layout.TOGETHER || rows.hasGlobalBatches(),
        consumer,
        "the data nodes share no order for these rows");
  }

  Rows inSequence(Plan.Unary node, Site site) {
    require(
        site == Site.COORDINATOR || !(node instanceof Plan.Export),
        node,
        "it must run on the coordinator");
    Rows input = checker.finished(node.input(), site);
    require(input.layout() != Layout.COPIED, node, "every copy of a row would be counted");
    if (input.layout() == Layout.TOGETHER) {
      return input;
    }
    if (checker.orders.mustKeep(node.input())) {
      requireOneOrder(input, node);
    }
    return input.withOrder(true, List.of());
  }

  Rows share(Plan.Share share, Site site) {
    Rows input = checker.finished(share.input(), site);
    require(input.layout() == Layout.COPIED, share, "only copies can be shared out");
    if (!share.keys().isEmpty()) {
      return Rows.unordered(Layout.PARTITIONED, HashKey.of(share.keys()));
    }
    require(
        switch (share.input()) {
          case Plan.Scan _, Plan.Series _, Plan.Values _ -> true;
          case Plan.Filter filter -> filter.input() instanceof Plan.Scan;
          default -> false;
        },
        share,
        "nodes can take turns only at a source");
    return Rows.unordered(Layout.PARTITIONED, HashKey.NONE).withOrder(true, List.of());
  }
}
