package io.sluice.cli;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.Terminal;
import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.coordination.EnsembleMember;
import io.sluice.cluster.coordination.Member;
import io.sluice.cluster.net.ClusterSecret;
import io.sluice.cluster.process.ChildProcess;
import io.sluice.cluster.process.Draining;
import io.sluice.cluster.process.ProcessFolder;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.node.Transport;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// `sluice cluster`: a whole cluster on this machine. This process has the coordination service,
/// and keeps one child running for the coordinator and one for each node.
final class ClusterCommand {
  private static final String HELP =
      """
      Usage: sluice cluster DIR [OPTION]...
      Runs a cluster on this machine, which it keeps in DIR and serves to PostgreSQL's clients.

        --nodes N             How many data nodes: as many as it has, or 3. Another number adds or drains some.
        --plugins DIR         Load Java functions from the jars in this folder.
      %s%s
      The user and the database are named sluice. SLUICE_PASSWORD holds the password.
      The processes share the heap that SLUICE_JAVA_OPTS allows, as with -Xmx8g.\
      """
          .formatted(CoordinatorCommand.FOUNDING_HELP, Listening.HELP);

  private static final int DEFAULT_NODES = 3;
  private static final int SHARDS_PER_NODE = 3;

  /// One, two, three, four or six nodes get equal shares of these.
  private static final int MIN_SHARDS = 12;

  private static final long MAX_OWN_HEAP_BYTES = 512 << 20;
  private static final long MIN_HEAP_BYTES = 128 << 20;

  private final CommandLine line;
  private final Lifetime lifetime;

  /// What the coordinator said when it first could answer, or nothing if a child ended before.
  private final CompletableFuture<Optional<String>> readiness = new CompletableFuture<>();

  private ClusterCommand(CommandLine line, Lifetime lifetime) {
    this.line = line;
    this.lifetime = lifetime;
  }

  static int run(String[] arguments, Terminal terminal, Output out)
      throws ParseException, InterruptedException {
    CommandLine line =
        Arguments.parse(
            CoordinatorCommand.addFoundingTo(
                Listening.addTo(Arguments.withValues(new Options(), "nodes", "plugins"))),
            arguments);
    if (line.hasOption("help")) {
      out.announce(HELP);
      return 0;
    }
    try (Lifetime lifetime = new Lifetime(terminal, Duration.ofSeconds(30))) {
      return new ClusterCommand(line, lifetime).supervise(out);
    }
  }

  private int supervise(Output out) throws ParseException, InterruptedException {
    var _ = Listening.of(line);
    Optional<Integer> wanted = Arguments.number(line, "nodes", 1, Database.MAX_NODES);
    ClusterFolder folder = lifetime.own(new ClusterFolder(ClusterArguments.directory(line)));
    int count = wanted.orElse(folder.nodes(0).isEmpty() ? DEFAULT_NODES : folder.nodes(0).size());
    List<Path> directories = folder.nodes(count);
    long heapBytes = heapShare(directories.size() + 1);
    List<String> founding = founding(count, directories.size());

    ClusterSecret secret = folder.secret();
    EnsembleMember service =
        lifetime.own(
            EnsembleMember.start(
                folder.coordination(),
                List.of(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0)),
                0,
                secret));
    service.whenFailed(lifetime::fail);
    List<String> shared = new ArrayList<>(folder.publish(service.ensemble().hosts()));
    shared.add("--stop-with-input");
    shared.addAll(given(List.of("plugins")));
    List<ChildProcess> nodes =
        directories.stream()
            .map(directory -> start(directory, heapBytes, new NodeRole(directory, shared)))
            .toList();
    lifetime.own(() -> nodes.forEach(ChildProcess::stop));
    start(
        folder.coordinator(),
        heapBytes,
        new CoordinatorRole(folder.coordinator(), shared, founding));

    Optional<String> listening = readiness.join();
    if (listening.isEmpty()) {
      return SluiceCommand.FAILED;
    }
    out.announce(listening.get());
    if (nodes.size() > count) {
      try (Coordination coordination =
          Coordination.connect(service.ensemble(), secret, Duration.ofMinutes(1))) {
        for (Member member : coordination.view().members()) {
          if (nodes.stream().skip(count).anyMatch(node -> node.hasPid(member.address().pid()))) {
            Draining.drain(coordination, Transport.nameOf(member.id()), () -> {});
          }
        }
      }
    }
    // Only a signal ends it.
    Thread.currentThread().join();
    return 0;
  }

  private ChildProcess start(Path directory, long heapBytes, ChildProcess.Role role) {
    return lifetime.own(
        new ChildProcess(directory.getFileName().toString(), SluiceCommand.class, heapBytes, role));
  }

  /// The coordinator's options at its first start.
  private List<String> founding(int count, int runningCount) throws ParseException {
    int shards =
        Arguments.number(line, "shards", 2, CoordinatorCommand.MAX_SHARDS)
            .orElse(Math.max(MIN_SHARDS, SHARDS_PER_NODE * count));
    int replicas =
        Arguments.number(line, "replicas", 1, count)
            .orElse(Math.min(count, CoordinatorCommand.DEFAULT_REPLICAS));
    return Stream.concat(
            Stream.of(
                "--shards=" + shards, "--replicas=" + replicas, "--await-nodes=" + runningCount),
            given(List.of("from", "port")).stream())
        .toList();
  }

  private List<String> given(List<String> names) {
    return names.stream()
        .filter(line::hasOption)
        .map(name -> "--" + name + "=" + line.getOptionValue(name))
        .toList();
  }

  /// The children share what this JVM may take, and does not need.
  private static long heapShare(int childCount) {
    long all = Runtime.getRuntime().maxMemory();
    long share = (all - Math.min(MAX_OWN_HEAP_BYTES, all / (childCount + 1))) / childCount;
    if (share < MIN_HEAP_BYTES) {
      throw new SluiceException(
              SqlState.OUT_OF_MEMORY,
              "a heap of %d MB is too small for %d processes".formatted(all >> 20, childCount + 1))
          .hint("Use fewer nodes, or a larger -Xmx in SLUICE_JAVA_OPTS.");
    }
    return share;
  }

  /// A child that ends before the first answer has said why, and would only say so again.
  private boolean hasStarted() {
    return !readiness.complete(Optional.empty());
  }

  private final class NodeRole implements ChildProcess.Role {
    private final Path directory;
    private final List<String> shared;
    private boolean isRemoved;

    NodeRole(Path directory, List<String> shared) {
      this.directory = directory;
      this.shared = shared;
    }

    @Override
    public List<String> arguments() {
      return Stream.concat(Stream.of("node", directory.toString()), shared.stream()).toList();
    }

    @Override
    public void hear(String said) {
      isRemoved |= said.equals(NodeCommand.FAREWELL);
    }

    @Override
    public boolean survives() {
      // A status may have other causes, and must not cost a node its segments.
      if (isRemoved) {
        ProcessFolder.delete(directory);
        return false;
      }
      return hasStarted();
    }
  }

  private final class CoordinatorRole implements ChildProcess.Role {
    private final List<String> usual = new ArrayList<>();
    private List<String> next;

    CoordinatorRole(Path directory, List<String> shared, List<String> founding) {
      Collections.addAll(usual, "coordinator", directory.toString());
      usual.addAll(shared);
      usual.addAll(
          given(
              Listening.addTo(new Options()).getOptions().stream()
                  .map(Option::getLongOpt)
                  .filter(name -> !name.equals("port"))
                  .toList()));
      next = founding;
    }

    @Override
    public List<String> arguments() {
      return Stream.concat(usual.stream(), next.stream()).toList();
    }

    @Override
    public void hear(String said) {
      if (said.startsWith(ServeCommand.LISTENING)) {
        next = List.of("--port=" + said.substring(said.lastIndexOf(':') + 1));
        readiness.complete(Optional.of(said));
      }
    }

    @Override
    public boolean survives() {
      return hasStarted();
    }
  }
}
