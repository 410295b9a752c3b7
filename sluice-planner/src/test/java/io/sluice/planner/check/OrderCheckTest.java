package io.sluice.planner.check;

import static io.sluice.plan.Site.ALL_NODES;
import static io.sluice.plan.Site.COORDINATOR;
import static io.sluice.plan.Site.ONE_NODE;
import static io.sluice.planner.distribute.PlanKit.HASH_A;
import static io.sluice.planner.distribute.PlanKit.REPLICATION;
import static io.sluice.planner.distribute.PlanKit.ROUND_ROBIN;
import static io.sluice.planner.distribute.PlanKit.column;
import static io.sluice.planner.distribute.PlanKit.sort;
import static io.sluice.planner.distribute.PlanKit.with;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.planner.distribute.PlanKit;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Plans that would lose the order of rows between nodes, each beside one that keeps it.
class OrderCheckTest {
  private final PlanKit kit = new PlanKit();
  private final Plan table = kit.scan("t", ROUND_ROBIN, 1);
  private final Plan hashed = kit.scan("h", HASH_A, 1);
  private final Plan replica = kit.scan("r", REPLICATION, 1);
  private final Plan sortedOnEachNode = sort(hashed, Plan.UNLIMITED);
  private final Plan groups = kit.count(hashed, column(hashed, 0));

  @Test
  void orderedCteNeedsOneOrderAmongItsNodes() {
    accepts(gather(with(7, ALL_NODES, table, kit.cteScan(7, table))));
    rejects(
        gather(with(7, ALL_NODES, sortedOnEachNode, kit.cteScan(7, sortedOnEachNode))),
        "share no order");
  }

  @Test
  void branchWithoutAnOrderMayStayInPlace() {
    accepts(gather(kit.union(table, groups)));
    rejects(gather(kit.union(table, sortedOnEachNode)), "share no order");
  }

  @Test
  void nodesTakeTurnsOnlyAtASourceThatAllHave() {
    accepts(gather(kit.union(table, inTurns(replica))));
    accepts(gather(inTurns(kit.series(9))));
    rejects(gather(inTurns(table)), "only copies");
    rejects(gather(inTurns(kit.count(replica, column(replica, 0)))), "only at a source");
  }

  @Test
  void shareByHashKeepsAnOrderOnlyIntoATable() {
    Plan byHash = new Plan.Share(replica, List.of(column(replica, 0)));
    accepts(kit.insert(byHash, HASH_A, false));
    rejects(gather(byHash), "share no order");
  }

  @Test
  void onlyOneSenderCanDealAnOrderedBranch() {
    accepts(gather(kit.union(table, dealt(kit.file(1), COORDINATOR))));
    accepts(gather(kit.union(table, dealt(replica, ONE_NODE))));
    rejects(gather(kit.union(table, dealt(hashed, ALL_NODES))), "keeps an order");
    accepts(kit.insert(dealt(hashed, ALL_NODES), ROUND_ROBIN, false));
  }

  @Test
  void rowsAreNumberedOnceAndInTheirOrder() {
    accepts(gather(numbered(table)));
    accepts(gather(numbered(groups)));
    rejects(gather(numbered(sortedOnEachNode)), "share no order");
    rejects(gather(inTurns(numbered(replica))), "every copy");
  }

  @Test
  void replicasAreWrittenInOneOrder() {
    accepts(kit.insert(replica, REPLICATION, false));
    accepts(kit.insert(broadcast(table), REPLICATION, false));
    rejects(kit.insert(broadcast(kit.union(table, groups)), REPLICATION, false), "do not arrive");
    rejects(
        kit.insert(kit.union(replica, kit.count(kit.series(3))), REPLICATION, false),
        "do not arrive");
  }

  private Plan numbered(Plan input) {
    return new Plan.RowNumber(input, kit.newColumn("n"));
  }

  private static Plan inTurns(Plan input) {
    return new Plan.Share(input, List.of());
  }

  private static Plan dealt(Plan input, Site senders) {
    return new Plan.Stream(input, senders, new Routing.RoundRobin());
  }

  private static Plan broadcast(Plan input) {
    return new Plan.Stream(input, ALL_NODES, new Routing.Broadcast());
  }

  private static Plan gather(Plan input) {
    return new Plan.Stream(input, ALL_NODES, new Routing.Gather(List.of()));
  }

  private static void accepts(Plan plan) {
    assertThatCode(() -> PlacementChecker.check(plan, true)).doesNotThrowAnyException();
  }

  private static void rejects(Plan plan, String problem) {
    assertThatThrownBy(() -> PlacementChecker.check(plan, true)).hasMessageContaining(problem);
  }
}
