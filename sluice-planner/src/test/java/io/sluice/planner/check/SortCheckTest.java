package io.sluice.planner.check;

import static io.sluice.planner.distribute.PlanKit.column;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.plan.function.FunctionId;
import io.sluice.planner.distribute.PlanKit;
import java.util.List;
import org.junit.jupiter.api.Test;

class SortCheckTest {
  private static final String SPLIT = "a partition's rows may be on several nodes";

  private final PlanKit kit = new PlanKit();
  private final Plan table = kit.scan("t", PlanKit.HASH_A, 1);
  private final List<SortKey> byB = List.of(new SortKey(column(table, 1), false, false));
  private final List<SortKey> byC = List.of(new SortKey(column(table, 2), false, false));

  @Test
  void aGlobalWindowNeedsRangesOfItsOwnOrder() {
    accepts(window(ranged(byB), byB, "rank"));
    accepts(window(table, List.of(), "count"));
    rejects(window(table, byB, "rank"), SPLIT);
    rejects(window(ranged(byC), byB, "rank"), "the ranges are of another order");
  }

  @Test
  void aCallThatReadsOtherRowsCannotSpanNodes() {
    rejects(window(ranged(byB), byB, "lag", column(table, 0)), "needs rows of other nodes");
    rejects(window(table, List.of(), "last_value", column(table, 0)), "needs rows of other nodes");
    rejects(window(ranged(byB), byB, "ntile", column(table, 0)), "needs rows of other nodes");
  }

  @Test
  void onlyRangesPutSortedNodesInOneOrder() {
    accepts(new Plan.Sort(ranged(byB), byB, Plan.UNLIMITED));
    rejects(new Plan.Sort(table, byB, Plan.UNLIMITED), "share no order");
    rejects(new Plan.Sort(ranged(byC), byB, Plan.UNLIMITED), "the ranges are of another order");
  }

  @Test
  void anEarlyCutKeepsAllThatTheFilterCouldWant() {
    accepts(firstOfRanges(first(window(table, byB, "rank"), 5), "rank", 5));
    rejects(firstOfRanges(first(window(table, byB, "rank"), 4), "rank", 5), SPLIT);
    rejects(firstOfRanges(first(window(table, byC, "rank"), 5), "rank", 5), SPLIT);
    rejects(firstOfRanges(first(window(table, byB, "row_number"), 5), "rank", 5), SPLIT);

    accepts(firstOfRanges(new Plan.Sort(table, byB, 5), "row_number", 5));
    rejects(firstOfRanges(new Plan.Sort(table, byB, 4), "row_number", 5), "needs a final one");
    rejects(firstOfRanges(new Plan.Sort(table, byB, 5), "rank", 5), "needs a final one");
  }

  private Plan firstOfRanges(Plan cut, String function, long count) {
    Plan ranged = new Plan.Stream(cut, Site.ALL_NODES, new Routing.Range(byB));
    return first(window(ranged, byB, function), count);
  }

  private static Plan first(Plan window, long count) {
    Expr limit = new Expr.Literal(SqlType.BIGINT, count);
    return new Plan.Filter(
        window, new Expr.Compare(Comparison.LESS_OR_EQUAL, window.output().getLast().ref(), limit));
  }

  private Plan ranged(List<SortKey> keys) {
    return new Plan.Stream(table, Site.ALL_NODES, new Routing.Range(keys));
  }

  private Plan window(Plan input, List<SortKey> order, String function, Column... arguments) {
    WindowCall call =
        new WindowCall(
            kit.newColumn(function),
            new FunctionId(function, List.of()),
            List.of(arguments),
            null,
            Frame.DEFAULT,
            Position.NONE);
    return new Plan.Window(input, List.of(), order, null, List.of(call));
  }

  private static void accepts(Plan onNodes) {
    assertThatCode(() -> check(onNodes)).doesNotThrowAnyException();
  }

  private static void rejects(Plan onNodes, String problem) {
    assertThatThrownBy(() -> check(onNodes)).hasMessageContaining(problem);
  }

  private static void check(Plan onNodes) {
    Plan gathered = new Plan.Stream(onNodes, Site.ALL_NODES, new Routing.Gather(List.of()));
    PlacementChecker.check(PlanKit.output(gathered), true);
  }
}
