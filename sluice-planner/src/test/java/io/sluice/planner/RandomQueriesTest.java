package io.sluice.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.vector.Hashes;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// An optimized plan must give the rows of the bound one, whatever the statistics claim.
class RandomQueriesTest {
  private static final int QUERIES = Integer.getInteger("sluice.randomQueries", 400);

  @Test
  void optimizingKeepsTheAnswer() {

    for (int seed = 0; seed < QUERIES; seed++) {
      Random random = new Random(Hashes.ofLong(seed));
      Fixture fixture = new Fixture();
      Map<String, List<List<Object>>> tables = new HashMap<>();
      for (String name : List.of("t0", "t1", "t2", "t3")) {
        fixture.table(
            name, 100 * magnitude(random), magnitude(random), magnitude(random), magnitude(random));
        tables.put(name, rows(random));
      }
      String sql = new RandomQueries(random).statement();
      Ids ids = new Ids();
      Set<String> disabled = new TreeSet<>(seed % 3 == 0 ? Planner.optionalRewrites() : List.of());
      disabled.removeIf(_ -> random.nextBoolean());
      try {
        Plan bound = fixture.bind(sql, ids);
        assertThat(new Interpreter(tables).run(fixture.optimize(bound, ids, disabled)))
            .containsExactlyInAnyOrderElementsOf(new Interpreter(tables).run(bound));
      } catch (RuntimeException | AssertionError failure) {
        throw new AssertionError("seed " + seed + " without " + disabled + ": " + sql, failure);
      }
    }
  }

  private static long magnitude(Random random) {
    return 1L << random.nextInt(16);
  }

  private static List<List<Object>> rows(Random random) {
    return IntStream.range(0, random.nextInt(7))
        .mapToObj(_ -> random.longs(3, -1, 4).<Object>mapToObj(v -> v < 0 ? null : v).toList())
        .toList();
  }
}
