package io.sluice.planner.check;

import static io.sluice.plan.Site.ALL_NODES;
import static io.sluice.planner.distribute.PlanKit.HASH_A;
import static io.sluice.planner.distribute.PlanKit.REPLICATION;
import static io.sluice.planner.distribute.PlanKit.column;
import static io.sluice.planner.distribute.PlanKit.key;
import static io.sluice.planner.distribute.PlanKit.output;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.planner.distribute.PlanKit;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinCheckTest {
  private final PlanKit kit = new PlanKit();
  private final Plan left = kit.scan("l", HASH_A, 1);
  private final Plan right = kit.scan("r", HASH_A, 1);
  private final Plan announced =
      new Plan.Stream(right, ALL_NODES, new Routing.NullAware(column(right, 1)));
  private final Plan.JoinKey onKey = key(left, 0, right, 1);

  @Test
  void streamOfNotInServesOnlyItsOwnKey() {
    check(kit.join(JoinKind.NULL_AWARE_ANTI, left, announced, onKey));
    rejects(
        kit.join(JoinKind.NULL_AWARE_ANTI, left, announced, key(left, 1, right, 1)),
        "different nodes");
    rejects(
        kit.join(JoinKind.NULL_AWARE_MARK, left, announced, key(left, 0, right, 0)),
        "different nodes");
  }

  @Test
  void streamOfNotInRepeatsRows() {
    rejects(kit.join(JoinKind.INNER, left, announced, onKey), "repeats rows");
    rejects(kit.join(JoinKind.INNER, announced, kit.scan("p", REPLICATION, 1)), "repeats rows");
  }

  @Test
  void oneRowCannotStandForOthersUnderACondition() {
    Expr test = new Expr.IsNull(column(right, 2).ref());
    rejects(
        new Plan.Join(JoinKind.NULL_AWARE_ANTI, left, announced, List.of(onKey), test, null),
        "cannot stand for");
    rejects(
        kit.join(JoinKind.NULL_AWARE_ANTI, left, announced, key(left, 2, right, 2), onKey),
        "cannot stand for");
  }

  @Test
  void notInMayBeSplitOnAnyKeyButItsLast() {
    Plan.JoinKey hashed = key(left, 0, right, 0);
    Plan.JoinKey other = key(left, 1, right, 1);
    check(kit.join(JoinKind.NULL_AWARE_ANTI, left, right, hashed, other));
    rejects(kit.join(JoinKind.NULL_AWARE_ANTI, left, right, other, hashed), "all right rows");
  }

  @Test
  void replicaMustBeSharedOnTheJoinKey() {
    Plan replica = kit.scan("p", REPLICATION, 1);
    Plan shared = new Plan.Share(replica, List.of(column(replica, 0)));
    check(kit.join(JoinKind.FULL, shared, right, key(replica, 0, right, 0)));
    rejects(kit.join(JoinKind.FULL, shared, right, key(replica, 1, right, 0)), "different nodes");
  }

  private static void check(Plan join) {
    PlacementChecker.check(
        output(new Plan.Stream(join, ALL_NODES, new Routing.Gather(List.of()))), false);
  }

  private static void rejects(Plan join, String problem) {
    assertThatThrownBy(() -> check(join)).hasMessageContaining(problem);
  }
}
