package io.sluice.engine.node;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.query.NodeServices;
import io.sluice.files.LocalFiles;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.FunctionId;
import io.sluice.storage.ColumnSummary;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.TableManifest;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.segment.SegmentCache;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A coordinator, with its way to the data nodes. Thread-safe.
public final class Cluster implements AutoCloseable {
  private final Members members;
  private final ExecutorService threads;

  /// Those in this JVM, with the coordinator's first.
  private final List<Node> nodes;

  private final Map<Long, RunningQuery> running = new ConcurrentHashMap<>();
  private final AtomicLong queryCount = new AtomicLong();

  /// A late frame of another coordinator's query must not be taken for one of this one's.
  private final long firstQueryId = ThreadLocalRandom.current().nextLong(1L << 61) * 2;

  private Cluster(Members members, ExecutorService threads, List<Node> nodes) {
    this.members = members;
    this.threads = threads;
    this.nodes = nodes;
  }

  /// With its data nodes inside this JVM. `network` may put something between their direct calls.
  ///
  /// @param folder null for a database in memory
  public static Cluster embedded(
      int nodeCount,
      MemoryAccount memory,
      UnaryOperator<Transport> network,
      @Nullable SegmentFolder folder) {
    ExecutorService threads = Node.newThreads();
    LocalMembers members = new LocalMembers(nodeCount, memory, threads, network, folder);
    Cluster cluster = new Cluster(members, threads, members.nodes());
    members.reportTo(cluster::receive);
    return cluster;
  }

  /// With data nodes elsewhere, whose notices must be passed to [#receive].
  public static Cluster over(Members members, MemoryAccount memory) {
    ExecutorService threads = Node.newThreads();
    Node own =
        new Node(
            NodeServices.COORDINATOR,
            memory.newChild(),
            threads,
            members,
            new SegmentCache(memory),
            null,
            null);
    return new Cluster(members, threads, List.of(own));
  }

  public Members members() {
    return members;
  }

  /// For a statement that starts now.
  public Roster roster() {
    return members.roster();
  }

  /// As the coordinator sees them.
  public LocalFiles files() {
    return coordinator().files();
  }

  /// The coordinator's, which are all of them.
  public JavaKernels javaKernels() {
    return coordinator().javaKernels();
  }

  /// Code cannot cross in a message, so each node in this JVM is given a Java function before a
  /// plan names it.
  public void install(FunctionId function, Kernel kernel, boolean isShippable) {
    for (Node node : nodes) {
      if (isShippable || node == coordinator()) {
        node.javaKernels().put(function, kernel);
      } else {
        node.javaKernels().remove(function);
      }
    }
  }

  /// Differs from one statement to the next.
  public int nextRoundRobinNode(Roster roster) {
    return Math.floorMod(queryCount.get(), roster.nodeCount());
  }

  /// A query that has not started yet, and that the caller closes.
  public RunningQuery newQuery(PlacedPlan plan, Roster roster) {
    long id = firstQueryId + 2 * queryCount.incrementAndGet();
    RunningQuery query = new RunningQuery(this, id, plan, roster);
    running.put(id, query);
    return query;
  }

  public Statistics.ColumnStatistics statistics(TableManifest manifest, int ordinal) {
    TableDefinition table = manifest.definition();
    Roster roster = roster();
    Map<Integer, List<Long>> byNode =
        manifest.segments().stream()
            .filter(
                segment ->
                    segment.shard() == 0
                        || !(table.distribution() instanceof Distribution.Replication))
            .collect(
                Collectors.groupingBy(
                    roster::nodeOf,
                    TreeMap::new,
                    Collectors.mapping(SegmentInfo::id, Collectors.toList())));
    return byNode.entrySet().stream()
        .map(
            own ->
                ask(
                    roster,
                    own.getKey(),
                    own.getValue(),
                    new Message.Summarize(table, own.getValue(), ordinal)))
        .reduce(ColumnSummary.EMPTY, ColumnSummary::merge)
        .toStatistics(table.columns().get(ordinal).type());
  }

  /// Tells each node in this JVM of its stored segments, and of an id that its new ones must come
  /// after.
  public void register(List<SegmentInfo> segments, long lastId) {
    for (int node : roster().members()) {
      var _ =
          members.ask(
              node,
              new Message.RegisterSegments(
                  segments.stream().filter(each -> each.shard() == node).toList(), lastId));
    }
  }

  /// Asks a node something for which it must read those segments.
  public <R> R ask(Roster roster, int node, List<Long> segmentIds, Message.Request<R> request) {
    members.ensure(roster.member(node), () -> segmentIds);
    return members.ask(roster.member(node), request);
  }

  /// Takes what a data node has told the coordinator.
  public void receive(Message.Notice notice) {
    if (notice instanceof Message.Outcome outcome) {
      RunningQuery query = running.get(outcome.query());
      if (query != null) {
        query.accept(outcome);
      }
    } else {
      coordinator().receive(notice);
    }
  }

  /// Fails the queries in which the member takes part.
  public void nodeLost(int member) {
    running.values().stream()
        .filter(query -> query.involves(member))
        .forEach(query -> query.abort(Transport.lost(member)));
  }

  public boolean hasQueriesWith(int member) {
    return running.values().stream().anyMatch(query -> query.involves(member));
  }

  /// For work on the coordinator that ends before its statement does.
  public Executor executor() {
    return threads;
  }

  public Scratch newScratch() {
    return new Scratch(coordinator().memory());
  }

  /// No query may be running.
  @Override
  public void close() {
    threads.close();
    members.close();
    nodes.forEach(Node::close);
  }

  Node coordinator() {
    return nodes.getFirst();
  }

  void forget(long query) {
    running.remove(query);
  }
}
