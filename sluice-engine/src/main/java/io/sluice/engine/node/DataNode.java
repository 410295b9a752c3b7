package io.sluice.engine.node;

import io.sluice.data.memory.Machine;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.function.FunctionRegistry;
import io.sluice.engine.function.JavaFunctions;
import io.sluice.storage.SegmentStore;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.segment.SegmentCache;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;

/// What a cluster's node process hosts: one data node, with memory and threads of its own.
/// Thread-safe.
public final class DataNode implements AutoCloseable {
  private final MemoryAccount memory = MemoryAccount.root(Machine.heapShareBytes());
  private final ExecutorService threads = Node.newThreads();
  private final Node node;
  private final JavaFunctions functions;

  /// @param tempDirectory in place of the one that a statement names
  public DataNode(int member, Transport transport, SegmentFolder folder, Path tempDirectory) {
    node =
        new Node(
            member,
            memory.newChild(),
            threads,
            transport,
            new SegmentCache(memory),
            folder,
            tempDirectory);
    functions = new FunctionRegistry((id, kernel, _) -> node.javaKernels().put(id, kernel));
  }

  /// The database's account on this node, with its limit.
  public MemoryAccount memory() {
    return memory;
  }

  public SegmentStore store() {
    return node.store();
  }

  /// Where it is given the functions that its coordinator has.
  public JavaFunctions functions() {
    return functions;
  }

  /// One sender's notices must come one at a time. `Start` runs a small query to its end, and the
  /// others return at once.
  public void receive(Message.Notice notice) {
    node.receive(notice);
  }

  /// It may take long, and may wait for notices.
  public <R> R answer(Message.Request<R> request) {
    return request.answer(node);
  }

  /// Fails the queries in which the member takes part, and tells their coordinator.
  public void peerLost(int member) {
    node.failQueriesWith(member);
  }

  /// Ends all queries. What they have written stays, since it may have been committed.
  public void coordinatorLost() {
    node.abandonQueries();
  }

  @Override
  public void close() {
    coordinatorLost();
    threads.close();
    node.close();
    memory.pool().clear();
  }
}
