package io.sluice.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/// Sluice's server and its cluster of processes, through the launcher and PostgreSQL's driver.
record ServerStudy(Laboratory lab) implements Study {
  private static final int STARTS = 3;

  @Override
  public List<String> parts() {
    return List.of("start", "rows", "large", "trino", "spark", "connections");
  }

  @Override
  public void run(List<String> parts) {
    try {
      // The launcher builds what is stale before any clock starts.
      SluiceServer.serve(lab).close();
      if (parts.contains("start")) {
        start();
      }
      if (parts.contains("rows")) {
        new LargeResults(lab).run();
      }
      if (parts.contains("large")) {
        large();
      }
      if (parts.contains("trino") || parts.contains("spark")) {
        peers(parts);
      }
      if (parts.contains("connections")) {
        try (SluiceServer cluster = SluiceServer.cluster(lab, 2)) {
          new ManyClients(lab).run("a coordinator and two data nodes", cluster);
        }
      }
    } catch (IOException | SQLException | InterruptedException failure) {
      throw new BenchException(failure.toString(), failure);
    }
  }

  private void start() throws IOException, SQLException {
    Report.Table table =
        lab.report()
            .table(
                "From `sluice cluster --nodes 3` on an empty folder to an answer from all nodes",
                "Start",
                "Seconds");
    for (int start = 1; start <= STARTS; start++) {
      long began = System.nanoTime();
      try (SluiceServer cluster = SluiceServer.cluster(lab, 3);
          Engine client = new JdbcEngine(cluster.connect(), lab.directory())) {
        client.run(
            Step.of(
                "CREATE TABLE t DISTRIBUTE BY HASH (i) AS SELECT i FROM generate_series(1, 1000) s(i)"));
        if (!client.run(Step.of("SELECT sum(i) FROM t")).text().equals("500500")) {
          throw new BenchException("the first answer is wrong");
        }
        table.row(start, (System.nanoTime() - began) / 1e9);
      }
    }
  }

  private void large() throws IOException, SQLException {
    Workload workload = new TpchWorkload(10 * lab.scale());
    try (SluiceServer server = SluiceServer.cluster(lab, 2);
        Engine cluster = new JdbcEngine(server.connect(), lab.directory());
        Engine embedded = lab.process(Contender.SLUICE_DIRECTORY, workload, 1);
        Engine oracle = lab.process(Contender.DUCKDB_FILE, workload, 1)) {
      cluster.execute(Contender.SLUICE.load(workload, 2));
      lab.compare(
          "TPC-H at scale factor %s".formatted(10 * lab.scale()),
          workload.cases(),
          List.of(
              new Laboratory.Side("Two data nodes", cluster),
              new Laboratory.Side("Embedded", embedded)),
          oracle);
    }
  }

  private void peers(List<String> parts) throws IOException, SQLException {
    var comparison = new PeerComparison(lab);
    if (parts.contains("trino")) {
      try (Peer trino = new TrinoCluster(lab)) {
        comparison.against("Trino", trino);
      }
    }
    if (parts.contains("spark")) {
      try (Peer spark = new SparkProcess(lab)) {
        comparison.against("Spark", spark);
      }
    }
  }
}
