package io.sluice.cluster.coordination;

import static io.sluice.cluster.coordination.TestService.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cluster.net.ClusterSecret;
import io.sluice.data.error.SluiceException;
import io.sluice.engine.directory.Contents;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/// Three processes, each a member of the ensemble and a coordinator. The active one, or ZooKeeper's
/// leader, is killed or paused, while whoever is active commits numbered tables.
@EnabledIfSystemProperty(named = "sluice.coordination", matches = "all")
class FailoverTest {
  private static final int ROUNDS = 8;

  /// What a process prints after each commit.
  private record Acknowledged(int process, int id, long nanos) {}

  private final String secret = ClusterSecret.generate();
  private final int port = EnsembleTest.freePorts(9);
  private final Process[] processes = new Process[3];
  private final Deque<Acknowledged> acknowledged = new ConcurrentLinkedDeque<>();
  private volatile int leader;
  @TempDir Path directory;

  @AfterEach
  void end() throws InterruptedException {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void commitsGoOnWithinFifteenSecondsAndNoneIsLost() throws Exception {
    for (int index = 0; index < 3; index++) {
      start(index);
    }
    await(() -> acknowledged.size() > 10);
    for (int round = 0; round < ROUNDS; round++) {
      int active = acknowledged.getLast().process();
      int victim = round % 4 < 2 ? leader : active;
      boolean isKill = round % 2 == 0;
      String fault =
          "%s%s%s"
              .formatted(
                  isKill ? "kill" : "pause",
                  victim == leader ? " leader" : "",
                  victim == active ? " active" : "");
      signal(isKill ? "-KILL" : "-STOP", victim);
      long start = System.nanoTime();
      int count = acknowledged.size();
      await(() -> acknowledged.size() > count + 2);
      Duration outage = Duration.ofNanos(acknowledged.getLast().nanos() - start);
      System.out.println(fault + ": " + outage.toMillis() + " ms");
      assertThat(outage).as(fault).isLessThan(Duration.ofSeconds(15));
      if (isKill) {
        processes[victim].waitFor();
        start(victim);
      } else {
        signal("-CONT", victim);
      }
      Coordination.connect(
              Ensemble.own(List.of(addresses(port).get(victim))),
              ClusterSecret.of(secret),
              TestService.PATIENCE)
          .close();
      int healed = acknowledged.size();
      await(() -> acknowledged.size() > healed + 10);
    }
    // Each commit takes the lowest number that is not in the catalog.
    assertThat(acknowledged.stream().map(Acknowledged::id)).doesNotHaveDuplicates();
  }

  private void signal(String signal, int index) throws Exception {
    assertThat(
            new ProcessBuilder("bash", "-c", "kill " + signal + " " + processes[index].pid())
                .start()
                .waitFor())
        .isZero();
  }

  private void start(int index) throws IOException {
    Process process =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx200m",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dslf4j.internal.verbosity=ERROR",
                "-cp",
                System.getProperty("java.class.path"),
                Contender.class.getName(),
                directory.resolve("m" + index).toString(),
                "" + port,
                "" + index,
                secret)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    processes[index] = process;
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try (Scanner lines = new Scanner(process.getInputStream(), UTF_8)) {
                while (lines.hasNextLine()) {
                  String line = lines.nextLine();
                  if (line.equals("leader")) {
                    leader = index;
                  } else {
                    acknowledged.add(
                        new Acknowledged(index, Integer.parseInt(line), System.nanoTime()));
                  }
                }
              }
            });
  }

  private static List<InetSocketAddress> addresses(int port) {
    return IntStream.range(0, 3)
        .mapToObj(
            index -> new InetSocketAddress(InetAddress.getLoopbackAddress(), port + 3 * index))
        .toList();
  }

  static final class Contender {
    static void main(String[] args) throws InterruptedException {
      ClusterSecret secret = ClusterSecret.of(args[3]);
      EnsembleMember member =
          EnsembleMember.start(
              Path.of(args[0]),
              addresses(Integer.parseInt(args[1])),
              Integer.parseInt(args[2]),
              secret);
      ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
      Thread.ofPlatform()
          .daemon()
          .start(
              () ->
                  contend(Coordination.connect(member.ensemble(), secret, Duration.ofMinutes(1))));
      for (; parent.isAlive(); Thread.sleep(300)) {
        if (Thread.getAllStackTraces().keySet().stream()
            .anyMatch(thread -> thread.getName().startsWith("LearnerCnxAcceptor"))) {
          System.out.println("leader");
        }
      }
      System.exit(0);
    }

    private static void contend(Coordination coordination) {
      coordination.create(Contents.initial(1), 1);
      while (true) {
        try (Term term = coordination.awaitTerm(new Address("", 0, 0))) {
          for (int id = Commits.found(term).size() + 1; ; id++) {
            Commits.commit(term, id, 100);
            System.out.println(id);
            LockSupport.parkNanos(Timing.RETRY.toNanos());
          }
        } catch (SluiceException _) {
          // The term has ended.
        }
      }
    }
  }
}
