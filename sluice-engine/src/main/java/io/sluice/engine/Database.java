package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.function.FunctionRegistry;
import io.sluice.engine.function.JavaFunctions;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.Transport;
import io.sluice.engine.sequence.Counters;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.engine.settings.Settings;
import io.sluice.plan.catalog.Catalog;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;

/// A database in this JVM, with its nodes. Closing it stops its statements, and gives back its
/// threads and memory.
public final class Database implements AutoCloseable {
  public static final int MAX_NODES = 64;

  /// What clients call it.
  public static final String NAME = Catalog.DATABASE;

  private final MemoryAccount memory = MemoryAccount.root(Settings.MEMORY_LIMIT.initial());
  private final Admission admission = new Admission(memory);
  private final Cluster cluster;
  private final CatalogStore catalog;
  private final Compaction compaction = new Compaction(this);
  private final Compactor compactor = new Compactor(compaction);
  private final Counters counters = new Counters(SequenceLog.NONE);
  private final FunctionRegistry functions;
  private final Set<LocalSession> sessions = ConcurrentHashMap.newKeySet();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("sluice-timer").daemon().factory());
  private final ReentrantLock lock = new ReentrantLock();
  private long sessionCount;
  private boolean isClosed;

  /// `network` stands between the nodes, and gets the database's memory for what it decodes.
  Database(int nodeCount, BiFunction<Transport, MemoryAccount, Transport> network) {
    if (nodeCount < 1 || nodeCount > MAX_NODES) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "the number of nodes must be from 1 to %d, not %d".formatted(MAX_NODES, nodeCount));
    }
    cluster = new Cluster(nodeCount, memory, direct -> network.apply(direct, memory), null);
    catalog = new CatalogStore(cluster, Journal.NONE, Version.INITIAL);
    catalog.onWrite(compactor::noteWrite);
    functions = new FunctionRegistry(cluster);
    timer.setRemoveOnCancelPolicy(true);
  }

  public static Database inMemory(int nodeCount) {
    return new Database(nodeCount, (direct, _) -> direct);
  }

  public JavaFunctions functions() {
    return functions;
  }

  public Session connect() {
    return connect(Client.EMBEDDED);
  }

  public Session connect(Client client) {
    lock.lock();
    try {
      if (isClosed) {
        throw new SluiceException(SqlState.CONNECTION_DOES_NOT_EXIST, "the database is closed");
      }
      LocalSession session = new LocalSession(this, ++sessionCount, client);
      sessions.add(session);
      return session;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    lock.lock();
    try {
      if (!isClosed) {
        isClosed = true;
        compactor.close();
        sessions.forEach(LocalSession::close);
        timer.shutdownNow();
        timer.close();
        counters.close();
        cluster.close();
        memory.pool().clear();
      }
    } finally {
      lock.unlock();
    }
  }

  MemoryAccount memory() {
    return memory;
  }

  /// If tables cannot move to the temporary directory to make room, the limit stays as it was.
  void limitMemory(long bytes, String tempDirectory) {
    long before = memory.limitBytes();
    memory.setLimitBytes(bytes);
    try {
      if (bytes < before) {
        cluster.fitTables(tempDirectory);
      }
    } catch (SluiceException failure) {
      memory.setLimitBytes(before);
      throw failure;
    }
  }

  Admission admission() {
    return admission;
  }

  FunctionRegistry registry() {
    return functions;
  }

  Counters counters() {
    return counters;
  }

  Cluster cluster() {
    return cluster;
  }

  Compaction compaction() {
    return compaction;
  }

  Compactor compactor() {
    return compactor;
  }

  CatalogStore catalog() {
    return catalog;
  }

  Future<?> schedule(Runnable action, long delayMillis) {
    return timer.schedule(action, delayMillis, TimeUnit.MILLISECONDS);
  }

  void forget(LocalSession session) {
    sessions.remove(session);
  }
}
