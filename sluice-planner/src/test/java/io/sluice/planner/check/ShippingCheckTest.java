package io.sluice.planner.check;

import static io.sluice.planner.distribute.PlanKit.HASH_A;
import static io.sluice.planner.distribute.PlanKit.REPLICATION;
import static io.sluice.planner.distribute.PlanKit.ROUND_ROBIN;
import static io.sluice.planner.distribute.PlanKit.call;
import static io.sluice.planner.distribute.PlanKit.column;
import static io.sluice.planner.distribute.PlanKit.key;
import static io.sluice.planner.distribute.PlanKit.output;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.plan.Column;
import io.sluice.plan.HashClaim;
import io.sluice.plan.JoinKind;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.PlacedPlan.Kind;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Volatility;
import io.sluice.planner.distribute.PlanKit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// The rules for the kinds of plan, for the nodes that take part, and for deletes.
class ShippingCheckTest {
  private static final List<Integer> ALL = List.of(0, 1, 2);
  private static final Routing GATHER = new Routing.Gather(List.of());

  private final PlanKit kit = new PlanKit();
  private final TableDefinition table = kit.table("h", HASH_A, 1);
  private final Plan other = kit.scan("o", HASH_A, 1);

  @Test
  void everyNodeWithRowsTakesPart() {
    Plan counted = output(new Plan.Stream(kit.count(other), Site.ONE_NODE, GATHER));
    check(Kind.FQS, counted, List.of(1), Map.of(3, List.of(1)));
    rejects(Kind.FQS, counted, List.of(1), Map.of(), "needs all data nodes");
    rejects(Kind.FQS, counted, List.of(1), Map.of(3, List.of(1, 2)), "takes no part");
    Plan dealt = output(stream(kit.scan("r", ROUND_ROBIN, 1), GATHER));
    rejects(Kind.FQS, dealt, List.of(1), Map.of(2, List.of(1)), "only a hash prunes");
    Plan replicated = kit.insert(kit.series(1), REPLICATION, false);
    check(Kind.FQS, replicated, ALL, Map.of());
    rejects(Kind.FQS, replicated, List.of(1), Map.of(), "needs all data nodes");
  }

  @Test
  void aPlanIsOfItsKind() {
    Plan moved = output(stream(redistributed(other, column(other, 1)), GATHER));
    check(Kind.STREAM, moved, ALL, Map.of());
    rejects(Kind.FQS, moved, ALL, Map.of(), "only its final gather");
    rejects(Kind.REMOTE_QUERY, moved, ALL, Map.of(), "no streams between data nodes");
    Plan counted = output(stream(kit.count(other), GATHER));
    rejects(Kind.FQS, counted, ALL, Map.of(), "a group's rows may be on several nodes");
    Plan file = output(new Plan.Stream(kit.file(1), Site.ONE_NODE, GATHER));
    rejects(Kind.FQS, file, List.of(0), Map.of(), "files are on the coordinator");
    Plan series = kit.series(1);
    Plan drawn = kit.project(series, call(Volatility.VOLATILE, column(series, 0)));
    rejects(Kind.FQS, kit.insert(drawn, REPLICATION, false), ALL, Map.of(), "replicas differ");
  }

  @Test
  void theRepeatsOfADeletedRowMeet() {
    Plan target = withIds(table);
    Column id = column(target, 2);
    Plan inPlace = kit.join(JoinKind.INNER, target, other, key(target, 0, other, 0));
    check(Kind.FQS, delete(inPlace, id), ALL, Map.of());
    check(Kind.STREAM, delete(redistributed(inPlace, column(target, 1)), id), ALL, Map.of());
    Plan parted = redistributed(inPlace, column(other, 1));
    rejects(Kind.STREAM, delete(parted, id), ALL, Map.of(), "repeats of a row");

    Plan copied = kit.join(JoinKind.INNER, other, stream(target, new Routing.Broadcast()));
    rejects(Kind.STREAM, delete(copied, id), ALL, Map.of(), "repeats of a row");
    check(Kind.STREAM, delete(redistributed(copied, id), id), ALL, Map.of());

    Plan replica = withIds(kit.table("r", REPLICATION, 1));
    rejects(Kind.STREAM, delete(replica, column(replica, 2)), ALL, Map.of(), "count each row");
  }

  @Test
  void twoDeletesOfOneTableAgreeOnEachRowsNode() {
    Plan first = withIds(table);
    Plan second = withIds(table);
    Plan cte = delete(first, column(first, 2));
    Plan atHome = PlanKit.with(1, Site.ALL_NODES, cte, second);
    check(Kind.FQS, delete(atHome, column(second, 2)), ALL, Map.of());
    Plan joined = kit.join(JoinKind.SEMI, atHome, other, key(second, 0, other, 0));
    Plan moved = delete(redistributed(joined, column(second, 2)), column(second, 2));
    rejects(Kind.STREAM, moved, ALL, Map.of(), "two deletes");
  }

  @Test
  void theExecutorIsToldWhereRowsMustBe() {
    Plan moved =
        output(stream(redistributed(kit.count(other, column(other, 0)), column(other, 0)), GATHER));
    HashClaim claim = new HashClaim(List.of(List.of(column(other, 0))), List.of());
    assertThat(check(Kind.STREAM, moved, ALL, Map.of()).claims())
        .isEqualTo(Map.of(2, claim, 3, claim, 4, claim));
  }

  private Plan withIds(TableDefinition read) {
    List<Column> output = List.of(kit.newColumn("a"), kit.newColumn("b"), kit.newColumn("id"));
    return new Plan.Scan(read, read.name(), output, List.of(0, 1, Plan.ROW_ID));
  }

  private Plan delete(Plan input, Column id) {
    return new Plan.Delete(input, table, id, Plan.Repeats.SKIP, false);
  }

  private static Plan redistributed(Plan input, Column key) {
    return stream(input, new Routing.Redistribute(List.of(key)));
  }

  private static Plan stream(Plan input, Routing routing) {
    return new Plan.Stream(input, Site.ALL_NODES, routing);
  }

  private static PlacedPlan check(
      Kind kind, Plan plan, List<Integer> nodes, Map<Integer, List<Integer>> scanNodes) {
    boolean preserveOrder = plan instanceof Plan.Insert;
    return PlacementChecker.checked(
        new PlacedPlan(kind, plan, nodes, scanNodes, null), Tuning.of(ALL.size(), preserveOrder));
  }

  private static void rejects(
      Kind kind,
      Plan plan,
      List<Integer> nodes,
      Map<Integer, List<Integer>> scanNodes,
      String problem) {
    assertThatThrownBy(() -> check(kind, plan, nodes, scanNodes)).hasMessageContaining(problem);
  }
}
