package io.sluice.planner.distribute;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.vector.Hashes;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.explain.Explanation;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.Planning;
import io.sluice.planner.check.PlacementChecker;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Distribution may change a statement's speed, but never its rows or their promised order.
class RandomDistributionTest {
  private static final int STATEMENTS = 2000;

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 5})
  void distributedPlanPassesTheCheckerAndGivesOneNodesAnswer(int nodeCount) {
    for (int seed = 0; seed < STATEMENTS; seed++) {
      PlanKit kit = new PlanKit();
      boolean preserveOrder = seed % 4 != 0;
      RandomPlans plans =
          new RandomPlans(kit, new Random(Hashes.ofLong(seed * 8L + nodeCount)), preserveOrder);
      RandomPlans.Made statement = plans.statement();
      Plan distributed =
          Distributor.distribute(
              statement.plan(),
              new Planning(kit, kit, kit.ids, Tuning.of(nodeCount, preserveOrder), new Hints()));
      try {
        PlacementChecker.check(distributed, preserveOrder);
        if (plans.isDeterminate()) {
          compare(statement, distributed, nodeCount);
        }
      } catch (AssertionError | RuntimeException failure) {
        List<String> plan = new Explanation(distributed, nodeCount, null, null).text();
        throw new AssertionError("seed " + seed + "\n" + String.join("\n", plan), failure);
      }
    }
  }

  private static void compare(RandomPlans.Made statement, Plan distributed, int nodeCount) {
    Simulator one = new Simulator(1);
    Simulator many = new Simulator(nodeCount);
    List<List<Long>> expected = one.run(statement.plan());
    List<List<Long>> actual = many.run(distributed);
    if (statement.isOrdered()) {
      assertThat(actual).isEqualTo(expected);
    } else {
      assertThat(counted(actual)).isEqualTo(counted(expected));
    }
    for (Plan node : Plans.preorder(statement.plan())) {
      if (node instanceof Plan.Insert insert) {
        compareWrites(insert.table().distribution(), one.written.getFirst(), many);
      }
    }
  }

  private static void compareWrites(Distribution target, List<List<Long>> rows, Simulator many) {
    if (target instanceof Distribution.Replication) {
      many.written.forEach(replica -> assertThat(counted(replica)).isEqualTo(counted(rows)));
      return;
    }
    assertThat(counted(many.written.stream().flatMap(List::stream).toList()))
        .isEqualTo(counted(rows));
    if (target instanceof Distribution.Hash(var key)) {
      for (int node = 0; node < many.written.size(); node++) {
        for (List<Long> row : many.written.get(node)) {
          assertThat(many.nodeOf(key.stream().map(row::get).toList())).isEqualTo(node);
        }
      }
    }
  }

  private static Map<List<Long>, Long> counted(List<List<Long>> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }
}
