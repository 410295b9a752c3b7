package io.sluice.planner.distribute;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.ArrayList;
import java.util.List;

/// Brings rows to the nodes that store them.
record Writes(Cluster cluster, RowOrders orders, Ids ids) {
  /// @param returnsInOrder whether returned rows must keep the order of the input
  Candidate place(Plan.Insert insert, Candidate input, boolean returnsInOrder) {
    Candidate routed = route(insert, insert.columns(), input);
    boolean hasMoved = routed.plan() instanceof Plan.Stream;
    boolean returnsFromNodes =
        switch (insert.table().distribution()) {
          case Distribution.RoundRobin _ -> true;
          case Distribution.Hash _ -> !returnsInOrder || routed.plan() == input.plan();
          case Distribution.Replication _ -> false;
        };
    if (insert.returning() && !returnsFromNodes) {
      return returnFromCoordinator(insert, cluster.toCoordinator(input));
    }
    Plan write = Plans.withInputs(insert, List.of(routed.plan()));
    Candidate written = routed.under(write, input.bytes(), 0).at(Spread.SCATTERED);
    // Receivers do not know their senders' lanes, so nothing can be put behind them but a gather.
    return insert.returning() && returnsInOrder && hasMoved
        ? cluster.toCoordinator(written)
        : written;
  }

  private Candidate route(Plan.Insert insert, List<Column> columns, Candidate input) {
    return switch (insert.table().distribution()) {
      case Distribution.RoundRobin _ -> evenly(insert, input);
      case Distribution.Hash(var key) ->
          byHash(insert, key.stream().map(columns::get).toList(), input);
      case Distribution.Replication _ -> toEveryNode(insert.input(), input);
    };
  }

  private Candidate evenly(Plan.Insert insert, Candidate input) {
    if (!(input.placement() instanceof Spread)) {
      // A write that needs no stream ships whole, so either kind of plan will do.
      return Shares.evenlyDivided(cluster, input)
          .filter(_ -> cluster.tuning().streams() || cluster.tuning().fastQueryShipping())
          .orElseGet(() -> cluster.scatter(input));
    }
    if (!cluster.tuning().streams() || !new Unevenness(cluster).spoils(insert, input)) {
      return input;
    }
    return new Candidate(
        new Plan.Stream(input.plan(), Site.ALL_NODES, new Routing.RoundRobin()),
        Spread.SCATTERED,
        input.bytes(),
        cluster.evenShare(),
        input.cost() + Costs.STREAM_START + Costs.NETWORK * input.busiestBytes());
  }

  /// Of a few rows that every node can make, each keeps its own. Of many, each makes a part.
  private Candidate byHash(Plan.Insert insert, List<Column> key, Candidate input) {
    if (!cluster.tuning().streams()) {
      return cluster.redistribute(input, key, insert.input());
    }
    if (cluster.estimator().rows(insert.input()) >= cluster.tuning().streamMinRows()) {
      return cluster.redistribute(
          Shares.evenlyDivided(cluster, input).orElse(input), key, insert.input());
    }
    return Shares.isAlikeEverywhere(input)
        ? cluster.share(input, key, insert.input())
        : cluster.redistribute(input, key, insert.input());
  }

  private Candidate toEveryNode(Plan rows, Candidate input) {
    if (!orders.mustKeep(rows) || input.placement() instanceof Spread && !orders.isTotal(rows)) {
      return cluster.broadcast(inOneOrder(input));
    }
    return cluster.tuning().streams() && Shares.isAlikeEverywhere(input)
        ? input.at(Whole.REPLICATED)
        : cluster.broadcast(input);
  }

  /// A row must have the same place in every replica, since that is its id.
  private Candidate inOneOrder(Candidate input) {
    Candidate gathered = cluster.toCoordinator(input);
    Plan numbered = new Plan.RowNumber(gathered.plan(), ids.newColumn("place", SqlType.BIGINT));
    return gathered.under(numbered, gathered.bytes(), 0);
  }

  /// Replicas would each return every row, and a redistribute tears batches apart. So the
  /// coordinator holds the rows as a CTE, of which one scan is written and another returned.
  private Candidate returnFromCoordinator(Plan.Insert insert, Candidate input) {
    int rowsId = ids.newCteId();
    String name = insert.table().name() + "_rows";
    List<Column> returned = insert.output();
    List<Column> copies = new ArrayList<>();
    insert.columns().forEach(column -> copies.add(ids.newColumn(column.name(), column.type())));
    Plan toWrite = new Plan.CteScan(rowsId, name, List.copyOf(copies), insert.columns());
    Candidate routed = route(insert, copies, input.under(toWrite, input.bytes(), 0));
    Plan body =
        new Plan.With(
            ids.newCteId(),
            insert.table().name() + "_write",
            Plan.Materialization.ALWAYS,
            Site.ALL_NODES,
            new Plan.Insert(
                routed.plan(), insert.table(), toWrite.output(), false, insert.checks()),
            new Plan.CteScan(rowsId, name, returned, returned));
    Plan both =
        new Plan.With(
            rowsId, name, Plan.Materialization.ALWAYS, Site.COORDINATOR, input.plan(), body);
    return new Candidate(both, Whole.COORDINATOR, input.bytes(), 1, routed.cost());
  }
}
