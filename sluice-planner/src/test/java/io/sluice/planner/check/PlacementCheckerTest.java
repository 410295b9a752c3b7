package io.sluice.planner.check;

import static io.sluice.plan.JoinKind.ANTI;
import static io.sluice.plan.JoinKind.INNER;
import static io.sluice.plan.JoinKind.LEFT;
import static io.sluice.plan.JoinKind.MARK;
import static io.sluice.plan.JoinKind.NULL_AWARE_ANTI;
import static io.sluice.plan.JoinKind.NULL_AWARE_MARK;
import static io.sluice.plan.JoinKind.RIGHT;
import static io.sluice.plan.JoinKind.RIGHT_ANTI;
import static io.sluice.plan.JoinKind.RIGHT_SEMI;
import static io.sluice.plan.JoinKind.SEMI;
import static io.sluice.plan.JoinKind.SINGLE;
import static io.sluice.plan.Site.ALL_NODES;
import static io.sluice.plan.Site.COORDINATOR;
import static io.sluice.plan.Site.ONE_NODE;
import static io.sluice.planner.distribute.PlanKit.HASH_A;
import static io.sluice.planner.distribute.PlanKit.HASH_AB;
import static io.sluice.planner.distribute.PlanKit.HASH_BA;
import static io.sluice.planner.distribute.PlanKit.REPLICATION;
import static io.sluice.planner.distribute.PlanKit.ROUND_ROBIN;
import static io.sluice.planner.distribute.PlanKit.call;
import static io.sluice.planner.distribute.PlanKit.column;
import static io.sluice.planner.distribute.PlanKit.key;
import static io.sluice.planner.distribute.PlanKit.output;
import static io.sluice.planner.distribute.PlanKit.sort;
import static io.sluice.planner.distribute.PlanKit.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Volatility;
import io.sluice.planner.distribute.PlanKit;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlacementCheckerTest {
  private final PlanKit kit = new PlanKit();
  private final Plan hashed = kit.scan("h", HASH_A, 1);
  private final Plan other = kit.scan("o", HASH_A, 1);
  private final Plan replica = kit.scan("r", REPLICATION, 1);

  @Test
  void leavesRunWhereTheirDataIs() {
    rejects(output(hashed), "tables are on the data nodes");
    rejects(gather(hashed, ONE_NODE), "only a part");
    rejects(gather(kit.file(1), ALL_NODES), "files are on the coordinator");
    accepts(gather(replica, ONE_NODE));
  }

  @Test
  void whatIsNotShippableRunsOnTheCoordinator() {
    FunctionDefinition function =
        new FunctionDefinition(
            "public",
            "f",
            List.of(),
            false,
            List.of(),
            new FunctionDefinition.Traits(Volatility.STABLE, false, false),
            FunctionDefinition.Form.JAVA,
            "",
            List.of());
    Expr test = new Expr.IsNull(Intrinsics.onCoordinator(column(hashed, 0).ref(), function));
    rejects(gather(new Plan.Filter(hashed, test)), "not shippable");
    rejects(gather(kit.project(hashed, test)), "not shippable");
    rejects(gather(new Plan.Join(INNER, hashed, replica, List.of(), test, null)), "not shippable");
    accepts(new Plan.Filter(gather(hashed), test));
  }

  @Test
  void replicaAndSeriesCountOnce() {
    rejects(gather(replica), "sent by one node");
    rejects(gather(kit.series(3)), "sent by one node");
    rejects(gather(kit.union(hashed, replica)), "must be read once");
  }

  @Test
  void joinKindDecidesWhichSideMayBeCopiedOrSplit() {
    Set<JoinKind> copiesLeft = Set.of(INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI);
    Set<JoinKind> copiesRight =
        Set.of(INNER, LEFT, SEMI, ANTI, SINGLE, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI);
    for (JoinKind kind : JoinKind.values()) {
      acceptsOnlyIf(
          copiesLeft.contains(kind), gather(joinOnFirst(kind, replica, hashed)), "each left row");
      acceptsOnlyIf(
          copiesRight.contains(kind), gather(joinOnFirst(kind, hashed, replica)), "each right row");
      acceptsOnlyIf(
          !kind.name().startsWith("NULL_AWARE"),
          gather(joinOnFirst(kind, hashed, other)),
          "null-aware");
    }
  }

  @Test
  void colocationNeedsTheWholeKeyInOrderAndInOneFamily() {
    Plan ab = kit.scan("ab", HASH_AB, 1);
    Plan ba = kit.scan("ba", HASH_BA, 1);
    rejects(
        gather(kit.join(INNER, ab, ba, key(ab, 0, ba, 0), key(ab, 1, ba, 1))), "different nodes");
    accepts(gather(kit.join(INNER, ab, ba, key(ab, 0, ba, 1), key(ab, 1, ba, 0))));
    rejects(gather(joinOnFirst(INNER, ab, hashed)), "different nodes");
    rejects(gather(kit.join(INNER, hashed, other)), "different nodes");
    accepts(
        gather(joinOnFirst(INNER, cast(hashed, SqlType.NUMERIC), cast(other, SqlType.NUMERIC))));
    rejects(
        gather(joinOnFirst(INNER, cast(hashed, SqlType.DOUBLE), cast(other, SqlType.DOUBLE))),
        "different nodes");
    Plan rounded = cast(cast(hashed, SqlType.numeric(9, 2)), SqlType.BIGINT);
    rejects(gather(joinOnFirst(INNER, rounded, other)), "different nodes");
  }

  @Test
  void groupMustBeOnOneNode() {
    Plan outer = joinOnFirst(LEFT, hashed, other);
    accepts(gather(kit.count(outer, column(hashed, 0))));
    rejects(gather(kit.count(outer, column(other, 0))), "several nodes");
    rejects(gather(kit.count(hashed, column(hashed, 1))), "several nodes");
    rejects(gather(kit.count(hashed)), "several nodes");
  }

  @Test
  void partialAggregatesGoStraightToTheFinalOne() {
    List<Column> keys = List.of(column(hashed, 1));
    Plan partial = new Plan.Aggregate(hashed, keys, List.of(), Plan.Phase.PARTIAL);
    accepts(new Plan.Aggregate(gather(partial), keys, List.of(), Plan.Phase.FINAL));
    rejects(gather(partial), "straight to a final");
    Plan cut = new Plan.Limit(gather(partial), 1, 0);
    rejects(new Plan.Aggregate(cut, keys, List.of(), Plan.Phase.FINAL), "straight to a final");
  }

  @Test
  void replicasMustStayAlike() {
    Plan random = kit.project(replica, call(Volatility.VOLATILE, column(replica, 0)));
    rejects(kit.insert(random, REPLICATION, false), "volatile");
    accepts(kit.insert(stream(random, ONE_NODE, new Routing.Broadcast()), REPLICATION, false));
    rejects(gather(kit.join(INNER, hashed, sort(replica, 3))), "different rows");
  }

  @Test
  void limitOnEachNodeNeedsAFinalOne() {
    Plan groups = kit.count(hashed, column(hashed, 0));
    accepts(new Plan.Limit(gather(new Plan.Limit(groups, 5, 0)), 3, 2));
    rejects(new Plan.Limit(gather(new Plan.Limit(groups, 4, 0)), 3, 2), "needs a final one");
    rejects(gather(new Plan.Limit(groups, 5, 0)), "needs a final one");
    rejects(new Plan.Limit(gather(new Plan.Limit(groups, 5, 2)), 3, 0), "offset");
    accepts(new Plan.Limit(gather(new Plan.Limit(hashed, 5, 0)), 5, 0));
    rejects(
        new Plan.Limit(gather(new Plan.Limit(sort(hashed, Plan.UNLIMITED), 5, 0)), 5, 0),
        "share no order");
  }

  @Test
  void orderCrossesOnlyTheStreamsThatKeepIt() {
    Plan.Sort sorted = sort(hashed, Plan.UNLIMITED);
    Routing merge = new Routing.Gather(sorted.keys());
    accepts(stream(sorted, ALL_NODES, merge));
    rejects(gather(sorted), "share no order");
    rejects(stream(hashed, ALL_NODES, merge), "do not sort");
    rejects(kit.insert(sorted, ROUND_ROBIN, false), "share no order");
    rejects(gather(kit.union(other, sorted)), "share no order");

    Plan moved = gather(joinOnFirst(SINGLE, redistribute(hashed, 0), other));
    rejects(moved, "keeps an order");
    assertThatCode(() -> PlacementChecker.check(moved, false)).doesNotThrowAnyException();
  }

  @Test
  void cteIsReadWhereItIs() {
    Plan counted = kit.count(gather(kit.cteScan(7, hashed)));
    accepts(with(7, ALL_NODES, hashed, counted));
    rejects(with(7, COORDINATOR, gather(hashed), counted), "on other nodes");
    accepts(with(7, ALL_NODES, hashed, gather(kit.cteScan(7, hashed))));
    accepts(with(7, ALL_NODES, replica, kit.count(gather(kit.cteScan(7, replica), ONE_NODE))));
    rejects(
        with(7, ALL_NODES, hashed, kit.count(gather(kit.cteScan(7, hashed), ONE_NODE))),
        "on other nodes");
  }

  @Test
  void writesArriveAtTheTargetsPlacement() {
    accepts(kit.insert(hashed, HASH_A, false));
    rejects(kit.insert(hashed, HASH_AB, false), "do not arrive");
    rejects(kit.insert(redistribute(hashed, 1), HASH_A, false), "do not arrive");
    rejects(kit.insert(hashed, REPLICATION, false), "do not arrive");
    rejects(kit.insert(replica, ROUND_ROBIN, false), "do not arrive");
    rejects(output(kit.insert(gather(hashed), ROUND_ROBIN, true)), "all data nodes");
    rejects(gather(kit.insert(replica, REPLICATION, true)), "sent by one node");
  }

  @Test
  void streamsEndOnTheirOwnSites() {
    rejects(kit.count(redistribute(hashed, 1)), "among all data nodes");
    rejects(kit.count(stream(hashed, ALL_NODES, new Routing.Broadcast())), "to data nodes");
    rejects(gather(gather(hashed), ONE_NODE), "goes to the coordinator");
  }

  @Test
  void noValueComesFromAnotherPart() {
    rejects(gather(kit.project(hashed, column(other, 0).ref())), "its inputs lack");
    rejects(gather(new Plan.Filter(hashed, new Expr.Exists(other, Position.NONE))), "subquery");
  }

  private Plan joinOnFirst(JoinKind kind, Plan left, Plan right) {
    return kit.join(kind, left, right, key(left, 0, right, 0));
  }

  private Plan cast(Plan input, SqlType type) {
    return kit.project(input, new Expr.Cast(column(input, 0).ref(), type, true, Position.NONE));
  }

  private static Plan redistribute(Plan input, int position) {
    return stream(input, ALL_NODES, new Routing.Redistribute(List.of(column(input, position))));
  }

  private static Plan gather(Plan input) {
    return gather(input, ALL_NODES);
  }

  private static Plan gather(Plan input, Site senders) {
    return stream(input, senders, new Routing.Gather(List.of()));
  }

  private static Plan stream(Plan input, Site senders, Routing routing) {
    return new Plan.Stream(input, senders, routing);
  }

  private static void acceptsOnlyIf(boolean isLegal, Plan plan, String problem) {
    if (isLegal) {
      accepts(plan);
    } else {
      rejects(plan, problem);
    }
  }

  private static void accepts(Plan plan) {
    assertThatCode(() -> PlacementChecker.check(plan, true)).doesNotThrowAnyException();
  }

  private static void rejects(Plan plan, String problem) {
    assertThatThrownBy(() -> PlacementChecker.check(plan, true))
        .hasMessageContaining(problem)
        .isInstanceOfSatisfying(
            SluiceException.class,
            error -> assertThat(error.state()).isEqualTo(SqlState.INTERNAL_ERROR));
  }
}
