package io.sluice.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// Deals one fault after another to a cluster under load. Each lasts until service is back.
final class FaultRun {

  private static final Duration LONG_ISOLATION = Duration.ofSeconds(17);

  private enum Fault {
    KILL_NODE,
    PAUSE_COORDINATOR,
    CUT_NODE_FROM_NODE,
    PAUSE_NODE,
    KILL_COORDINATOR,
    CUT_NODE_FROM_COORDINATOR,
    ISOLATE_COORDINATOR,
    ISOLATE_NODE,
    /// Just as another comes back from an isolation in which TCP has backed off.
    KILL_NODE_AS_ONE_RETURNS
  }

  private interface Remedy {
    void apply() throws Exception;
  }

  private final Deployment cluster;
  private final Random random;

  private FaultRun(Deployment cluster, long seed) {
    this.cluster = cluster;
    random = new Random(seed);
  }

  /// Takes a folder, the number of faults, a seed, whether it has a network namespace, a pattern
  /// for the names of the faults, and the seconds that an outage may last.
  public static void main(String[] arguments) throws Exception {
    try (Deployment cluster =
        new Deployment(Path.of(arguments[0]), Boolean.parseBoolean(arguments[3]))) {
      new FaultRun(cluster, Long.parseLong(arguments[2]))
          .run(Integer.parseInt(arguments[1]), arguments[4], Integer.parseInt(arguments[5]));
    }
  }

  private void run(int faultCount, String names, int maxOutageSeconds) throws Exception {
    List<Fault> kinds =
        Arrays.stream(Fault.values())
            .filter(fault -> fault.name().matches(names))
            .filter(
                fault -> cluster.hosts.areApart() || fault.name().matches("(KILL|PAUSE)_[A-Z]+"))
            .toList();
    startAll();
    try (Ledger ledger = new Ledger(cluster)) {
      Running.await(
          "the clients work",
          () -> {
            ledger.assertRight();
            return ledger.checkCount.get() > 2;
          });
      double longest = 0;
      for (int count = 0; count < faultCount; count++) {
        Fault fault = kinds.get(count % kinds.size());
        int node = random.nextInt(Deployment.NODES);
        System.out.printf(
            "%tT %3d %s, with node host %d and coordinator host %d%n",
            LocalTime.now(ZoneId.systemDefault()), count + 1, fault, node, cluster.coordinator());
        if (fault == Fault.KILL_NODE_AS_ONE_RETURNS) {
          Remedy mend = deal(Fault.ISOLATE_NODE, (node + 1) % Deployment.NODES);
          Thread.sleep(LONG_ISOLATION);
          mend.apply();
        }
        long start = System.nanoTime();
        Remedy remedy = deal(fault, node);
        Running.await("service is back", ledger::isServed);
        double seconds = (System.nanoTime() - start) / 1e9;
        longest = Math.max(longest, seconds);
        System.out.printf(
            "    back after %.1f s; %d commits, %d checks%n",
            seconds, ledger.commitCount(), ledger.checkCount.get());
        Thread.sleep(random.nextInt(1500));
        remedy.apply();
        awaitHealth();
        ledger.assertRight();
      }
      IntStream.range(0, Deployment.HOSTS).forEach(cluster::kill);
      startAll();
      try (var connection = cluster.connectPatiently()) {
        ledger.check(connection);
      }
      ledger.assertRight();
      System.out.printf("The longest outage took %.1f s%n", longest);
      assertThat(longest).as("the longest outage, in seconds").isLessThan(maxOutageSeconds);
    }
  }

  private void startAll() throws Exception {
    for (int host = 0; host < Deployment.HOSTS; host++) {
      cluster.start(host);
    }
    awaitHealth();
  }

  private Remedy deal(Fault fault, int node) throws Exception {
    int coordinator = cluster.coordinator();
    return switch (fault) {
      case KILL_NODE, KILL_NODE_AS_ONE_RETURNS -> kill(node);
      case KILL_COORDINATOR -> kill(coordinator);
      case PAUSE_NODE -> pause(node);
      case PAUSE_COORDINATOR -> pause(coordinator);
      case CUT_NODE_FROM_NODE -> cut(node, IntStream.of((node + 1) % Deployment.NODES));
      case CUT_NODE_FROM_COORDINATOR -> cut(node, IntStream.of(coordinator));
      case ISOLATE_NODE -> cut(node, IntStream.range(0, Deployment.HOSTS));
      case ISOLATE_COORDINATOR -> cut(coordinator, IntStream.range(0, Deployment.HOSTS));
    };
  }

  private Remedy kill(int host) {
    cluster.kill(host);
    return () -> cluster.start(host);
  }

  private Remedy pause(int host) throws Exception {
    cluster.signal(host, "STOP");
    return () -> cluster.signal(host, "CONT");
  }

  private Remedy cut(int host, IntStream from) throws Exception {
    int[] others = from.filter(other -> other != host).toArray();
    for (int other : others) {
      cluster.hosts.cut(host, other);
    }
    return () -> {
      for (int other : others) {
        cluster.hosts.mend(host, other);
      }
    };
  }

  /// Until all nodes serve, and the other coordinator stands by.
  private void awaitHealth() throws Exception {
    Running.await(
        "the cluster is whole",
        () -> {
          cluster.assertAllRun();
          try (var connection = cluster.connect(5)) {
            Answers.of(connection, "CREATE TABLE IF NOT EXISTS empty (i int)");
            if (Answers.of(connection, "SELECT * FROM table_skewness('empty')").size()
                == Deployment.NODES) {
              return standsBy(cluster.otherCoordinator(cluster.coordinator()));
            }
          } catch (SQLException _) {
            // Not yet.
          }
          Thread.sleep(200);
          return false;
        });
  }

  private boolean standsBy(int host) {
    try (var _ = cluster.connect(host, 5)) {
      return false;
    } catch (SQLException refusal) {
      return "57P03".equals(refusal.getSQLState());
    }
  }
}
