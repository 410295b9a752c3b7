package io.sluice.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// TPC-H on a cluster of processes, beside Trino and Spark. Each engine has the machine to itself
/// and runs whole passes, since a JVM goes on compiling for minutes when its turn is over.
final class PeerComparison {
  private static final int NODES = 2;
  private static final Duration LEAST_WARM_UP = Duration.ofMinutes(1);

  /// A few short passes would all fall into one quiet or busy moment of the machine.
  private static final Duration LEAST_TIMED = Duration.ofSeconds(30);

  /// An engine is warm once a pass takes more than this part of the time of the best before it.
  private static final double SETTLED = 0.95;

  /// Trino rounds an average of decimals to their scale.
  private static final double PEER_TOLERANCE = 0.02;

  private final Laboratory lab;
  private final TpchWorkload workload;
  private final List<Case> cases;
  private final List<Expectation> expected;
  private final double[] sluiceMillis;

  PeerComparison(Laboratory lab) throws IOException, SQLException {
    this.lab = lab;
    workload = new TpchWorkload(lab.scale());
    cases = workload.cases();
    try (Engine oracle = lab.oracle(workload)) {
      expected = cases.stream().map(each -> new Expectation(oracle, each.timed())).toList();
    }
    try (SluiceServer cluster = SluiceServer.cluster(lab, NODES);
        Engine sluice = new JdbcEngine(cluster.connect(), lab.directory())) {
      sluice.execute(Contender.SLUICE.load(workload, NODES));
      sluiceMillis = medianMillis("Sluice", sluice, expected);
    }
  }

  /// Each query counts with the peer's storage that runs it fastest.
  void against(String name, Peer peer) {
    List<Expectation> roughly = expected.stream().map(each -> each.within(PEER_TOLERANCE)).toList();

    List<double[]> byStorage = new ArrayList<>();
    List<Peer.Storage> storages = peer.storages(new TpchData(lab.scale()));
    for (Peer.Storage storage : storages) {
      System.err.println("Loading " + name + ", " + storage.title());
      peer.execute(storage.load());
      peer.execute(workload.views());
      byStorage.add(medianMillis(name, peer, roughly));
    }

    Report.Table table =
        lab.report()
            .table(
                "TPC-H at scale factor %s, beside %s".formatted(lab.scale(), name),
                "Query",
                name + ", ms",
                "Sluice, ms",
                "Ratio");
    List<double[]> all = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      int query = i;
      all.add(
          new double[] {
            byStorage.stream().mapToDouble(millis -> millis[query]).min().orElseThrow(),
            sluiceMillis[i]
          });
      table.times(cases.get(i).name(), all.getLast());
    }
    table.totals(all);
    Report.Table totals = lab.report().table(name + " by storage", "Storage", "Total, ms");
    for (int i = 0; i < storages.size(); i++) {
      totals.row(storages.get(i).title(), Arrays.stream(byStorage.get(i)).sum());
    }
  }

  private double[] medianMillis(String name, Engine engine, List<Expectation> answers) {
    warmUp(name, engine, answers);
    List<long[]> passes = new ArrayList<>();
    for (long earliest = after(LEAST_TIMED);
        passes.size() < lab.method().runs() || System.nanoTime() < earliest; ) {
      passes.add(pass(name, engine, answers));
    }
    return IntStream.range(0, cases.size())
        .mapToDouble(
            i ->
                new Measurement.Series(name, 0, passes.stream().map(nanos -> nanos[i]).toList())
                        .medianNanos()
                    / 1e6)
        .toArray();
  }

  private void warmUp(String name, Engine engine, List<Expectation> answers) {
    long earliest = after(LEAST_WARM_UP);
    for (long best = Long.MAX_VALUE; ; ) {
      long nanos = Arrays.stream(pass(name, engine, answers)).sum();
      if (nanos > SETTLED * best && System.nanoTime() > earliest) {
        return;
      }
      best = Math.min(best, nanos);
    }
  }

  private long after(Duration duration) {
    return System.nanoTime() + (long) (duration.toNanos() * Math.min(lab.scale(), 1));
  }

  private long[] pass(String name, Engine engine, List<Expectation> answers) {
    long[] nanos = new long[cases.size()];
    for (int i = 0; i < nanos.length; i++) {
      Answer answer = engine.run(cases.get(i).timed());
      Optional<String> difference = answers.get(i).difference(answer);
      if (difference.isPresent()) {
        throw new BenchException(name + ", " + cases.get(i).name() + ": " + difference.get());
      }
      nanos[i] = answer.nanos();
    }
    System.err.printf("%s: a pass took %d ms%n", name, Arrays.stream(nanos).sum() / 1_000_000);
    return nanos;
  }
}
