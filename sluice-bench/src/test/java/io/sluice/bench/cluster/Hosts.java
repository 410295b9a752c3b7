package io.sluice.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/// Machines for a cluster: network namespaces on a bridge, which is in this process's own
/// namespace, or else addresses on loopback.
final class Hosts implements AutoCloseable {
  /// Each keeps a namespace alive until its input ends.
  private final List<Process> holders = new ArrayList<>();

  private final String network;

  /// @param areApart only for a process that has been given a network namespace of its own
  Hosts(int count, boolean areApart) throws Exception {
    network =
        areApart
            ? "10.0.0."
            : "127.%d.%d."
                .formatted(
                    1 + ThreadLocalRandom.current().nextInt(250),
                    ThreadLocalRandom.current().nextInt(250));
    if (areApart) {
      ip(
          List.of(),
          "link set lo up",
          "link add hub type bridge",
          "address add 10.0.0.254/24 dev hub",
          "link set hub up");
      for (int host = 0; host < count; host++) {
        Process holder =
            new ProcessBuilder("unshare", "--net", "sh", "-c", "echo ready; exec cat").start();
        holders.add(holder);
        assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("ready");
        ip(
            List.of(),
            "link add port%d type veth peer name eth0 netns %d".formatted(host, holder.pid()),
            "link set port%d master hub up".formatted(host));
        ip(
            wrapper(host),
            "link set lo up",
            "address add %s/24 dev eth0".formatted(address(host)),
            "link set eth0 up");
      }
    }
  }

  static void run(List<String> command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s: %s", command, output).isZero();
  }

  boolean areApart() {
    return !holders.isEmpty();
  }

  String address(int host) {
    return network + (host + 1);
  }

  /// What runs a command on the host.
  List<String> wrapper(int host) {
    return areApart()
        ? List.of("nsenter", "--net", "--target", "" + holders.get(host).pid())
        : List.of();
  }

  /// Packets between the two then vanish without a word, as they go to a card that is not there.
  void cut(int one, int other) throws Exception {
    bothWays(one, other, "neighbour replace %s lladdr 02:00:00:00:00:ff dev eth0 nud permanent");
  }

  void mend(int one, int other) throws Exception {
    bothWays(one, other, "neighbour delete %s dev eth0");
  }

  @Override
  public void close() {
    holders.forEach(Process::destroyForcibly);
  }

  private void bothWays(int one, int other, String command) throws Exception {
    ip(wrapper(one), command.replace("%s", address(other)));
    ip(wrapper(other), command.replace("%s", address(one)));
  }

  private static void ip(List<String> wrapper, String... commands) throws Exception {
    for (String command : commands) {
      run(Stream.concat(wrapper.stream(), Stream.of(("ip " + command).split(" "))).toList());
    }
  }
}
