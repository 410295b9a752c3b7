package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.planner.check.Rows.Layout;
import java.util.List;
import java.util.Set;

/// Checks that a stream suits its senders and receivers, and says where it leaves the rows.
record StreamCheck(PlacementChecker checker) {
  Rows stream(Plan.Stream stream, Site receivers, boolean feedsInsert) {
    if (stream.routing() instanceof JoinRouting) {
      return NegotiatedCheck.result(checker, stream, receivers);
    }
    Rows input = checker.visit(stream.input(), stream.senders(), false);
    require(input.layout() != Layout.COPIED, stream, "a replica must be sent by one node");
    boolean isOrdered = checker.orders.mustKeep(stream);
    if (stream.routing() instanceof Routing.Gather(var keys) && !keys.isEmpty()) {
      require(input.sortedBy().equals(keys), stream, "its senders do not sort by the merge keys");
    } else if (isOrdered) {
      boolean isDealtByOne =
          stream.routing() instanceof Routing.RoundRobin && stream.senders() != Site.ALL_NODES;
      require(
          feedsInsert || receivers != Site.ALL_NODES || isDealtByOne,
          stream,
          "only a stream to one node, dealt by one node or into a table keeps an order");
      OrderCheck.requireOneOrder(input, stream);
    }
    Rows received =
        switch (stream.routing()) {
          case Routing.Gather _ -> {
            require(receivers == Site.COORDINATOR, stream, "a gather goes to the coordinator");
            yield Rows.complete(receivers);
          }
          case Routing.Broadcast _ -> {
            require(receivers != Site.COORDINATOR, stream, "a broadcast goes to data nodes");
            yield Rows.complete(receivers);
          }
          case Routing.Redistribute(var keys) -> {
            require(!keys.isEmpty(), stream, "it has no key to hash");
            yield Rows.unordered(Layout.PARTITIONED, HashKey.of(keys));
          }
          case Routing.NullsStay(var key) -> {
            require(stream.senders() == Site.ALL_NODES, stream, "rows can stay only on data nodes");
            yield Rows.unordered(
                Layout.PARTITIONED, new HashKey(1, Set.of(new HashKey.Witness(0, key, false))));
          }
          case Routing.Range _, Routing.NullAware _, JoinRouting _ ->
              Rows.unordered(Layout.PARTITIONED, HashKey.NONE);
          case Routing.RoundRobin _ ->
              Rows.unordered(Layout.PARTITIONED, HashKey.NONE).withOrder(isOrdered, List.of());
        };
    require(
        received.layout() != Layout.PARTITIONED || receivers == Site.ALL_NODES,
        stream,
        "rows are split among all data nodes");
    return received.withPartialStates(input.arePartialStates());
  }
}
