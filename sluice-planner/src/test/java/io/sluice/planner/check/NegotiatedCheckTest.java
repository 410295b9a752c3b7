package io.sluice.planner.check;

import static io.sluice.plan.JoinTerms.Move.BROADCAST;
import static io.sluice.plan.JoinTerms.Move.REDISTRIBUTE;
import static io.sluice.plan.JoinTerms.Move.STAY;
import static io.sluice.planner.distribute.PlanKit.column;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.JoinRouting.Role;
import io.sluice.plan.JoinTerms;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.NullKeys;
import io.sluice.plan.JoinTerms.Skew;
import io.sluice.plan.JoinTerms.Way;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.planner.distribute.PlanKit;
import java.util.List;
import org.junit.jupiter.api.Test;

class NegotiatedCheckTest {
  private static final Way BY_KEY = way(REDISTRIBUTE, REDISTRIBUTE, STAY);
  private static final Way COPY_RIGHT = way(STAY, BROADCAST, STAY);
  private static final Way COPY_LEFT = way(BROADCAST, STAY, STAY);
  private static final Skew SPLIT = skew(true, NullKeys.HASH);

  private final PlanKit kit = new PlanKit();
  private final Plan left = kit.scan("l", PlanKit.HASH_A, 1);
  private final Plan right = kit.scan("r", PlanKit.ROUND_ROBIN, 1);
  private final Column placedBy = column(left, 0);
  private final Column key = column(left, 1);

  @Test
  void everyWayMustBeLegal() {
    accepts(join(JoinKind.INNER, Skew.NONE, Skew.NONE, BY_KEY, COPY_RIGHT, COPY_LEFT));
    rejects(join(JoinKind.LEFT, Skew.NONE, Skew.NONE, BY_KEY, COPY_LEFT), "each left row");
    rejects(join(JoinKind.FULL, Skew.NONE, Skew.NONE, BY_KEY, COPY_RIGHT), "each right row");
    rejects(
        join(JoinKind.INNER, Skew.NONE, Skew.NONE, BY_KEY, way(STAY, REDISTRIBUTE, STAY)),
        "different nodes");
    rejects(
        join(JoinKind.INNER, Skew.NONE, Skew.NONE, BY_KEY, way(BROADCAST, BROADCAST, STAY)),
        "copies both");
  }

  @Test
  void preservedRowsAreNeitherCopiedNorDropped() {
    Skew drop = skew(false, NullKeys.DROP);
    accepts(join(JoinKind.LEFT, SPLIT, drop, BY_KEY));
    rejects(join(JoinKind.LEFT, Skew.NONE, SPLIT, BY_KEY), "copies of a left row");
    rejects(join(JoinKind.ANTI, drop, Skew.NONE, BY_KEY), "left rows with NULL keys");
    rejects(join(JoinKind.RIGHT, Skew.NONE, drop, BY_KEY), "right rows with NULL keys");

    Plan.Join full = join(JoinKind.FULL, SPLIT, Skew.NONE, BY_KEY);
    accepts(full);
    Expr residual = new Expr.IsNull(placedBy.ref());
    rejects(
        new Plan.Join(full.kind(), full.left(), full.right(), full.keys(), residual, null),
        "copies of a right row");
  }

  @Test
  void onlyWhatAllWaysPromiseHolds() {
    String apart = "group";
    accepts(kit.count(join(JoinKind.LEFT, Skew.NONE, Skew.NONE, BY_KEY), key));
    rejects(kit.count(join(JoinKind.LEFT, Skew.NONE, Skew.NONE, BY_KEY, COPY_RIGHT), key), apart);
    rejects(kit.count(join(JoinKind.LEFT, SPLIT, Skew.NONE, BY_KEY), key), apart);
    rejects(
        kit.count(join(JoinKind.LEFT, skew(false, NullKeys.KEEP_LOCAL), Skew.NONE, BY_KEY), key),
        apart);
  }

  @Test
  void aMovedResultMustRestoreThePlannedPlacement() {
    Plan.Join join =
        join(
            JoinKind.INNER,
            Skew.NONE,
            Skew.NONE,
            COPY_RIGHT,
            way(REDISTRIBUTE, REDISTRIBUTE, REDISTRIBUTE));
    JoinTerms terms = ((JoinRouting) ((Plan.Stream) join.left()).routing()).terms();

    accepts(kit.count(stream(join, Role.RESULT, placedBy, terms), placedBy));
    rejects(stream(join, Role.RESULT, key, terms), "where the planned way leaves them");
    rejects(join, "where the planned way leaves them");
  }

  private Plan.Join join(JoinKind kind, Skew probe, Skew build, Way... ways) {
    JoinTerms.Size size = new JoinTerms.Size(1, 0, 1, 1, false);
    JoinTerms terms =
        new JoinTerms(
            List.of(ways),
            new JoinTerms.Input(size, probe),
            new JoinTerms.Input(size, build),
            0,
            1);
    return kit.join(
        kind,
        stream(left, Role.PROBE, key, terms),
        stream(right, Role.BUILD, column(right, 0), terms),
        PlanKit.key(left, 1, right, 0));
  }

  private static Plan stream(Plan input, Role role, Column key, JoinTerms terms) {
    return new Plan.Stream(input, Site.ALL_NODES, new JoinRouting(role, List.of(key), terms));
  }

  private static Way way(Move probe, Move build, Move result) {
    return new Way(probe, build, result, 1, 1);
  }

  private static Skew skew(boolean splitsKeys, NullKeys nullKeys) {
    return new Skew(splitsKeys, 0, nullKeys, List.of(), false, null);
  }

  private static void accepts(Plan plan) {
    assertThatCode(() -> check(plan)).doesNotThrowAnyException();
  }

  private static void rejects(Plan plan, String reason) {
    assertThatThrownBy(() -> check(plan)).hasMessageContaining(reason);
  }

  private static void check(Plan plan) {
    PlacementChecker.check(
        PlanKit.output(new Plan.Stream(plan, Site.ALL_NODES, new Routing.Gather(List.of()))), true);
  }
}
