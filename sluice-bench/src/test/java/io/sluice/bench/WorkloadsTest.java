package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// The benchmarks' queries give DuckDB's answers. `-Dsluice.tpc.scale=1` sets the scale factor.
class WorkloadsTest {
  private static final double SCALE =
      Double.parseDouble(System.getProperty("sluice.tpc.scale", "0.1"));

  private static final List<Layout> SAMPLE =
      List.of(
          new Layout(3, Layout.Distribution.HASH, Layout.Kind.FQS),
          new Layout(5, Layout.Distribution.ROUNDROBIN, Layout.Kind.STREAM),
          new Layout(2, Layout.Distribution.HASH, Layout.Kind.REMOTE_QUERY));

  private final Map<Case, Expectation> expectations = new HashMap<>();
  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicNode> tpch() {
    return compare(new TpchWorkload(SCALE), SAMPLE);
  }

  @TestFactory
  Stream<DynamicNode> tpcds() {
    return compare(new TpcdsWorkload(SCALE), SAMPLE);
  }

  @TestFactory
  Stream<DynamicNode> scripted() {
    return Stream.of("clicks", "groups", "joins", "films", "windows", "shop", "bicycles", "fresh")
        .map(
            name ->
                dynamicContainer(
                    name, compare(new ScriptedWorkload(name, SCALE / 20), SAMPLE.subList(0, 1))));
  }

  private Stream<DynamicNode> compare(Workload workload, List<Layout> sample) {

    Engine duckDb = load(workload, Contender.DUCKDB_MEMORY, 1, Layout.Distribution.HASH);
    Layout alone = new Layout(1, Layout.Distribution.HASH, Layout.Kind.FQS);
    return Stream.concat(Stream.of(alone), (Layout.USES_ALL ? Layout.all() : sample).stream())
        .<DynamicNode>map(
            layout -> dynamicContainer(layout.toString(), queries(workload, layout, duckDb)))
        .onClose(duckDb::close);
  }

  private Stream<DynamicNode> queries(Workload workload, Layout layout, Engine duckDb) {
    Engine sluice = load(workload, Contender.SLUICE, layout.nodes(), layout.distribution());
    sluice.execute(layout.kind().settings());
    return workload.cases().stream()
        .<DynamicNode>map(
            query ->
                dynamicTest(
                    query.name(),
                    () -> {
                      check(query, sluice, duckDb);
                      if (layout.kind() != Layout.Kind.REMOTE_QUERY) {
                        assertThat(sluice.run(Step.of("EXPLAIN " + query.timed().sql())).text())
                            .doesNotContain("REMOTE QUERY");
                      }
                    }))
        .onClose(sluice::close);
  }

  private void check(Case query, Engine sluice, Engine duckDb) {
    Expectation expected;
    try {
      expected = expectations.computeIfAbsent(query, _ -> new Expectation(duckDb, query.timed()));
    } catch (BenchException failure) {
      // Below about half the scale, TPC-DS's query 90 divides by a count of no rows.
      assertThat(query.name()).as(failure.getMessage()).isEqualTo("q90");
      assertThatThrownBy(() -> sluice.run(query.timed())).hasMessageContaining("22012");
      return;
    }
    assertThat(expected.difference(sluice.run(query.timed()))).as(query.name()).isEmpty();
  }

  /// `HASH` stands for the workload's own keys.
  private Engine load(
      Workload workload, Contender contender, int nodeCount, Layout.Distribution distribution) {
    Engine engine = new JdbcEngine(contender, nodeCount, scratch);
    String clause =
        distribution == Layout.Distribution.HASH ? "$0" : "DISTRIBUTE BY " + distribution;
    engine.execute(
        contender.load(workload, nodeCount).stream()
            .map(sql -> sql.replaceFirst("DISTRIBUTE BY (REPLICATION|HASH \\(\\w+\\))", clause))
            .toList());
    return engine;
  }
}
