package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// The queries of TPC-H and TPC-DS give DuckDB's answers. `-Dsluice.tpc.scale=1` sets the scale
/// factor.
class TpcTest {
  private static final double SCALE =
      Double.parseDouble(System.getProperty("sluice.tpc.scale", "0.1"));

  @TempDir Path scratch;
  private Workload workload;

  @TestFactory
  Stream<DynamicNode> tpch() {
    return compare(new TpchWorkload(SCALE));
  }

  @TestFactory
  Stream<DynamicNode> tpcds() {
    return compare(new TpcdsWorkload(SCALE));
  }

  private Stream<DynamicNode> compare(Workload chosen) {
    workload = chosen;
    Engine duckDb = load(Contender.DUCKDB_MEMORY, 1);
    return Stream.of(1, 3)
        .<DynamicNode>map(nodes -> dynamicContainer("nodes=" + nodes, queries(nodes, duckDb)))
        .onClose(duckDb::close);
  }

  private Stream<DynamicNode> queries(int nodeCount, Engine duckDb) {
    Engine sluice = load(Contender.SLUICE, nodeCount);
    return workload.cases().stream()
        .<DynamicNode>map(query -> dynamicTest(query.name(), () -> check(query, sluice, duckDb)))
        .onClose(sluice::close);
  }

  private static void check(Case query, Engine sluice, Engine duckDb) {
    Expectation expected;
    try {
      expected = new Expectation(duckDb, query.timed());
    } catch (BenchException failure) {
      // Below about half the scale, TPC-DS's query 90 divides by a count of no rows.
      assertThat(query.name()).as(failure.getMessage()).isEqualTo("q90");
      assertThatThrownBy(() -> sluice.run(query.timed())).hasMessageContaining("22012");
      return;
    }
    assertThat(expected.difference(sluice.run(query.timed()))).as(query.name()).isEmpty();
  }

  private Engine load(Contender contender, int nodeCount) {
    Engine engine = new JdbcEngine(contender, nodeCount, scratch);
    engine.execute(contender.load(workload, nodeCount));
    return engine;
  }
}
