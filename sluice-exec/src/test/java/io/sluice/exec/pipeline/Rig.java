package io.sluice.exec.pipeline;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SessionClock;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeWriter;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.link.Frame;
import io.sluice.exchange.link.Inbox;
import io.sluice.exchange.link.LinkSender;
import io.sluice.exchange.task.TaskGroup;
import io.sluice.exec.function.user.JavaKernels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/// One query, wired by hand from real tasks, pipelines, exchanges and links. Closing it checks that
/// nothing failed unexpectedly and that nothing is left.
final class Rig implements AutoCloseable {
  /// The size of a sealed chunk with one number.
  static final long CHUNK_BYTES = 384;

  /// Any one chunk fills it, and a second resident one is spooled.
  static final Budget ONE_CHUNK = new Budget(1, 1, CHUNK_BYTES);

  final MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);
  private final MemoryFiles files = new MemoryFiles();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final TaskGroup group = new TaskGroup(this::fork, this::fail);
  private final Workers workers;
  private final int permits;
  private final List<Exchange> exchanges = new ArrayList<>();
  private final List<Pipeline> pipelines = new ArrayList<>();
  private final Map<Branch, List<Gate>> prerequisites = new HashMap<>();
  private final List<Runnable> starts = new ArrayList<>();
  private final List<Inbox> inboxes = new ArrayList<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final SluiceException cancellation =
      new SluiceException(SqlState.QUERY_CANCELED, "cancelled");

  Rig(int tasksPerPipeline, int permits) {
    workers =
        new Workers(group, tasksPerPipeline, memory, SessionClock.UTC, JavaKernels.NONE, true);
    this.permits = permits;
  }

  Exchange exchange(Budget budget) {
    Exchange exchange = new Exchange(budget, memory, files);
    exchanges.add(exchange);
    return exchange;
  }

  Branch from(Source source) {
    return from(source, Integer.MAX_VALUE);
  }

  Branch from(Source source, int maxTasks) {
    Branch branch = new Branch(1);
    Pipeline pipeline = new Pipeline(workers, source, branch, maxTasks);
    List<Gate> gates = new ArrayList<>();
    pipelines.add(pipeline);
    prerequisites.put(branch, gates);
    starts.add(() -> pipeline.startAfter(gates));
    return branch;
  }

  Branch batchScan(Exchange exchange) {
    return from(new BatchScan(exchange.subscribe(ScanMode.BATCH)));
  }

  Branch after(Gate gate, Branch branch) {
    prerequisites.get(branch).add(gate);
    return branch;
  }

  /// Ends the branches at the outlet as an ordered union, each starting as the last hands out.
  Gate ordered(Outlet outlet, Branch... branches) {
    for (int i = 1; i < branches.length; i++) {
      after(branches[i - 1].handedOut(), branches[i]);
    }
    return new Junction(List.of(branches), outlet, true).finished();
  }

  Gate unordered(Outlet outlet, Branch... branches) {
    return new Junction(List.of(branches), outlet, false).finished();
  }

  /// A new exchange that the branches write in order.
  Exchange buffer(Budget budget, Branch... branches) {
    Exchange exchange = exchange(budget);
    ordered(new ExchangeOutlet(exchange), branches);
    return exchange;
  }

  /// A new exchange that a link from each outbox writes. The links share the wire.
  Exchange receive(Budget budget, long creditBytes, Wire wire, Exchange... outboxes) {
    Exchange exchange = exchange(budget);
    LinkSender[] senders = new LinkSender[outboxes.length];
    List<Consumer<Frame.Backward>> waysBack = new ArrayList<>();
    for (int i = 0; i < senders.length; i++) {
      int sender = i;
      waysBack.add(frame -> wire.sendBack(frame, senders[sender]));
    }
    Inbox inbox = new Inbox(exchange, waysBack, creditBytes, this::fail);
    for (int i = 0; i < senders.length; i++) {
      int sender = i;
      senders[i] =
          new LinkSender(outboxes[i], frame -> wire.send(frame, inbox, sender), this::fail);
    }
    inboxes.add(inbox);
    return exchange;
  }

  void start() {
    starts.forEach(Runnable::run);
    group.start(permits);
    inboxes.forEach(Inbox::open);
  }

  /// Appends one number without waiting for room.
  void write(ExchangeWriter writer, BatchIndex batch, long number) {
    SealedChunk chunk = SealedChunk.copyOf(Numbers.chunk(number, 1), memory);
    writer.writeAdmitted(batch, chunk);
    chunk.release();
  }

  /// Runs the action on a thread of its own, which [#close] waits for.
  Thread fork(Runnable action) {
    Thread thread =
        new Thread(
            () -> {
              try {
                action.run();
              } catch (RuntimeException | Error failure) {
                fail(failure);
              }
            });
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
    return thread;
  }

  /// Waits until every task has ended of its own accord.
  void awaitTasks() {
    group.awaitEnd();
  }

  void cancel() {
    group.stop();
    exchanges.forEach(exchange -> exchange.fail(cancellation));
  }

  /// The failures so far, which then no longer count as unexpected.
  List<Throwable> takeFailures() {
    List<Throwable> taken = List.copyOf(failures);
    failures.clear();
    return taken;
  }

  @Override
  public void close() {
    cancel();
    group.awaitEnd();
    for (int i = 0; i < threads.size(); i++) {
      join(threads.get(i));
    }
    pipelines.forEach(Pipeline::close);
    workers.closeLeases();
    if (!failures.isEmpty()) {
      throw new AssertionError("the query failed", failures.getFirst());
    }
    Checks.equal(0, files.misuseCount(), "uses of deleted spool files");
    Checks.equal(0, files.openCount(), "spool files left");
    Checks.equal(0L, memory.usedBytes(), "bytes left");
  }

  static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException interrupted) {
      throw new AssertionError(interrupted);
    }
  }

  private void fail(Throwable failure) {
    if (failure != cancellation) {
      failures.add(failure);
      cancel();
    }
  }
}
