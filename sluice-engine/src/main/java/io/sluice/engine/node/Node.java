package io.sluice.engine.node;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.exchange.link.Frame;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.query.Contribution;
import io.sluice.exec.query.LinkId;
import io.sluice.exec.query.NodeExecution;
import io.sluice.exec.query.Progress;
import io.sluice.files.LocalFiles;
import io.sluice.plan.DeepStack;
import io.sluice.plan.function.FunctionId;
import io.sluice.storage.SegmentStore;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.segment.SegmentCache;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A data node, or the coordinator as a place where parts of plans run. It owns its segments, and
/// its part of each running query.
public final class Node implements AutoCloseable {
  private final int id;
  private final MemoryAccount memory;
  private final Executor executor;
  private final Transport transport;
  private final SegmentStore store;
  private final LocalFiles files;

  /// Null where it is for statements to choose.
  private final @Nullable Path tempDirectory;

  private final JavaKernels javaKernels = new JavaKernels();
  private final Map<Long, NodeQuery> queries = new ConcurrentHashMap<>();

  Node(
      int id,
      MemoryAccount memory,
      Executor executor,
      Transport transport,
      SegmentCache cache,
      @Nullable SegmentFolder folder,
      @Nullable Path tempDirectory) {
    this.tempDirectory = tempDirectory;
    this.id = id;
    this.memory = memory;
    this.executor = executor;
    this.transport = transport;
    store = new SegmentStore(id, memory, cache, folder);
    files = new LocalFiles(memory);
  }

  static ExecutorService newThreads() {
    return Executors.newCachedThreadPool(
        Thread.ofPlatform().name("sluice-task-", 0).stackSize(DeepStack.BYTES).daemon().factory());
  }

  Path tempDirectory(String chosen) {
    return tempDirectory == null ? Path.of(chosen) : tempDirectory;
  }

  int id() {
    return id;
  }

  MemoryAccount memory() {
    return memory;
  }

  Executor executor() {
    return executor;
  }

  Transport transport() {
    return transport;
  }

  SegmentStore store() {
    return store;
  }

  JavaKernels javaKernels() {
    return javaKernels;
  }

  LocalFiles files() {
    return files;
  }

  /// The query stays registered if its build fails, so that finishing it frees what was built.
  NodeQuery prepare(Message.Prepare request) {
    return prepare(request, Map.of());
  }

  /// @param ownKernels functions of this one statement, which no message can bring
  NodeQuery prepare(Message.Prepare request, Map<FunctionId, Kernel> ownKernels) {
    NodeQuery query = new NodeQuery(this, request, ownKernels);
    queries.put(request.query(), query);
    query.build();
    return query;
  }

  Message.Usage finish(long id, boolean isCommitted) {
    NodeQuery query = queries.remove(id);
    return query == null ? Message.Usage.NONE : query.finish(isCommitted);
  }

  Message.Usage measure(long id) {
    NodeQuery query = queries.get(id);
    return query == null ? Message.Usage.NONE : query.usage(List.of());
  }

  Progress progress(long id) {
    NodeQuery query = queries.get(id);
    return query == null ? Progress.NONE : query.execution().progress();
  }

  void receive(Message.Notice notice) {
    switch (notice) {
      case Message.Start(long query) -> ifRunning(query, NodeExecution::start);
      case Message.StreamFrame(long query, LinkId link, Frame frame) ->
          ifRunning(query, execution -> execution.accept(link, frame));
      case Message.Contribute(long query, Contribution contribution) ->
          ifRunning(query, execution -> execution.accept(contribution));
      case Message.Abort(long query, SluiceException.Report cause) ->
          ifRunning(query, execution -> execution.abort(new SluiceException(cause, null)));
      case Message.DropSegments(List<Long> segments) -> store.drop(segments);
      case Message.Outcome _ ->
          throw new IllegalArgumentException("only a coordinator takes " + notice);
    }
  }

  void failQueriesWith(int member) {
    queries.values().forEach(query -> query.failIfItNeeds(member));
  }

  void abandonQueries() {
    queries.keySet().forEach(query -> finish(query, true));
  }

  /// Runs the action unless the query has finished here, in which case a late notice means nothing.
  private void ifRunning(long id, Consumer<NodeExecution> action) {
    NodeQuery query = queries.get(id);
    if (query != null) {
      action.accept(query.execution());
    }
  }

  @Override
  public void close() {
    files.close();
    store.close();
  }
}
