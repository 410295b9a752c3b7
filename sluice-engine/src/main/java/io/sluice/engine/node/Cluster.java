package io.sluice.engine.node;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.link.Frame;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.query.Contribution;
import io.sluice.exec.query.LinkId;
import io.sluice.exec.query.NodeExecution;
import io.sluice.exec.query.NodeServices;
import io.sluice.files.LocalFiles;
import io.sluice.plan.DeepStack;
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
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A coordinator and its data nodes inside this JVM.
public final class Cluster implements AutoCloseable {
  private final ShardMap shards;
  private final Transport transport;
  private final Map<Integer, Node> nodes = new LinkedHashMap<>();
  private final Map<Long, RunningQuery> running = new ConcurrentHashMap<>();
  private final AtomicLong queryCount = new AtomicLong();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .name("sluice-task-", 0)
              .stackSize(DeepStack.BYTES)
              .daemon()
              .factory());

  /// `network` may put something between the nodes and their direct calls.
  ///
  /// @param folder null for a database in memory
  public Cluster(
      int nodeCount,
      MemoryAccount memory,
      UnaryOperator<Transport> network,
      @Nullable SegmentFolder folder) {
    SegmentCache cache = new SegmentCache(memory);
    shards = ShardMap.onePerNode(nodeCount);
    transport = network.apply(new DirectCalls());
    for (int id = NodeServices.coordinatorOf(shards); id < nodeCount; id++) {
      nodes.put(id, new Node(id, memory.newChild(), threads, transport, cache, folder));
    }
  }

  public int nodeCount() {
    return shards.nodeCount();
  }

  /// Files are the coordinator's.
  public LocalFiles files() {
    return coordinator().files();
  }

  /// The coordinator's, which are all of them.
  public JavaKernels javaKernels() {
    return coordinator().javaKernels();
  }

  /// Code cannot cross in a message, so each node is given a Java function before a plan names it.
  public void install(FunctionId function, Kernel kernel, boolean isShippable) {
    for (Node node : nodes.values()) {
      if (isShippable || node == coordinator()) {
        node.javaKernels().put(function, kernel);
      } else {
        node.javaKernels().remove(function);
      }
    }
  }

  /// Differs from one statement to the next.
  public int nextRoundRobinNode() {
    return Math.floorMod(queryCount.get(), nodeCount());
  }

  /// A query that has not started yet, and that the caller closes.
  public RunningQuery newQuery(PlacedPlan plan) {
    long id = queryCount.incrementAndGet();
    RunningQuery query = new RunningQuery(this, id, plan);
    running.put(id, query);
    return query;
  }

  public Statistics.ColumnStatistics statistics(TableManifest manifest, int ordinal) {
    TableDefinition table = manifest.definition();
    int holders = table.distribution() instanceof Distribution.Replication ? 1 : nodeCount();
    return IntStream.range(0, holders)
        .mapToObj(
            node ->
                transport.ask(
                    node, new Message.Summarize(table, segmentsOn(node, manifest), ordinal)))
        .reduce(ColumnSummary::merge)
        .orElseThrow()
        .toStatistics(table.columns().get(ordinal).type());
  }

  /// Tells each node of its stored segments, and of an id that its new ones must come after.
  public void register(List<SegmentInfo> segments, long lastId) {
    for (int node = 0; node < nodeCount(); node++) {
      int holder = node;
      var _ =
          transport.ask(
              node,
              new Message.RegisterSegments(
                  segments.stream().filter(each -> each.node() == holder).toList(), lastId));
    }
  }

  /// Frees segments that nothing needs any more.
  public void drop(Collection<SegmentInfo> segments) {
    segments.stream()
        .collect(
            Collectors.groupingBy(
                SegmentInfo::node, Collectors.mapping(SegmentInfo::id, Collectors.toList())))
        .forEach((node, ids) -> transport.tell(node, new Message.DropSegments(ids)));
  }

  /// Makes room under a `memory_limit` that has been lowered.
  public void fitTables(String tempDirectory) {
    for (int node = 0; node < nodeCount(); node++) {
      transport.ask(node, new Message.FitTables(tempDirectory));
    }
  }

  /// Fails every running query, as a transport does when it loses a node.
  public void nodeLost(int node) {
    SluiceException cause =
        new SluiceException(
            SqlState.CONNECTION_FAILURE, "lost the connection to node dn" + (node + 1));
    running.values().forEach(query -> query.abort(cause));
  }

  /// No query may be running.
  @Override
  public void close() {
    threads.close();
    nodes.values().forEach(Node::close);
  }

  public ShardMap shards() {
    return shards;
  }

  public <R> R ask(int node, Message.Request<R> request) {
    return transport.ask(node, request);
  }

  /// For work on the coordinator that ends before its statement does.
  public Executor executor() {
    return threads;
  }

  public Scratch newScratch() {
    return new Scratch(coordinator().memory());
  }

  Transport transport() {
    return transport;
  }

  Node coordinator() {
    return node(NodeServices.coordinatorOf(shards));
  }

  void forget(long query) {
    running.remove(query);
  }

  private Node node(int id) {
    return requireNonNull(nodes.get(id));
  }

  private static List<Long> segmentsOn(int node, TableManifest manifest) {
    return manifest.segments().stream()
        .filter(segment -> segment.node() == node)
        .map(SegmentInfo::id)
        .toList();
  }

  private final class DirectCalls implements Transport {
    @Override
    public void tell(int id, Message.Notice notice) {
      Node node = node(id);
      switch (notice) {
        case Message.Start(long query) -> node.ifRunning(query, NodeExecution::start);
        case Message.StreamFrame(long query, LinkId link, Frame frame) ->
            node.ifRunning(query, execution -> execution.accept(link, frame));
        case Message.Contribute(long query, Contribution contribution) ->
            node.ifRunning(query, execution -> execution.accept(contribution));
        case Message.Abort(long query, SluiceException.Report cause) ->
            node.ifRunning(query, execution -> execution.abort(new SluiceException(cause, null)));
        case Message.DropSegments(List<Long> segments) -> node.store().drop(segments);
        case Message.Progress progress -> {
          RunningQuery query = running.get(progress.query());
          if (query != null) {
            query.accept(progress);
          }
        }
      }
    }

    @Override
    public <R> R ask(int id, Message.Request<R> request) {
      return request.answer(node(id));
    }
  }
}
