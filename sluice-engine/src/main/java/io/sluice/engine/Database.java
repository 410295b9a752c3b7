package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Transaction;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.directory.Backup;
import io.sluice.engine.directory.Directory;
import io.sluice.engine.directory.FollowedDirectory;
import io.sluice.engine.directory.WritableDirectory;
import io.sluice.engine.function.FunctionRegistry;
import io.sluice.engine.function.JavaFunctions;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.Transport;
import io.sluice.engine.sequence.Counters;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.engine.settings.Settings;
import io.sluice.plan.catalog.Catalog;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// A database in this JVM, with its nodes. Closing it stops its statements, and gives back its
/// threads, memory and files.
public final class Database implements AutoCloseable {
  public static final int MAX_NODES = 64;

  /// What clients call it.
  public static final String NAME = Catalog.DATABASE;

  private final MemoryAccount memory = MemoryAccount.root(Settings.MEMORY_LIMIT.initial());
  private final Admission admission = new Admission(memory);
  private final @Nullable Directory directory;
  private final Settings defaults;
  private final Cluster cluster;
  private final CatalogStore catalog;
  private final Compaction compaction = new Compaction(this);
  private final Compactor compactor = new Compactor(compaction);
  private final Counters counters;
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
    this(requireValid(nodeCount), network, null);
  }

  /// It closes the directory in the end, or now if it throws.
  Database(Directory directory, BiFunction<Transport, MemoryAccount, Transport> network) {
    this(directory.nodeCount(), network, directory);
    try {
      directory.attach(cluster, catalog);
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  private Database(
      int nodeCount,
      BiFunction<Transport, MemoryAccount, Transport> network,
      @Nullable Directory directory) {
    this.directory = directory;
    defaults =
        Optional.ofNullable(directory)
            .flatMap(Directory::tempDirectory)
            .map(temp -> Settings.DEFAULTS.withDefault(Settings.TEMP_DIRECTORY, temp.toString()))
            .orElse(Settings.DEFAULTS);
    cluster =
        new Cluster(
            nodeCount,
            memory,
            direct -> network.apply(direct, memory),
            directory == null ? null : directory.folder());
    catalog =
        directory == null
            ? new CatalogStore(cluster, Journal.NONE, Version.INITIAL)
            : new CatalogStore(cluster, directory.journal(), directory.version());
    catalog.onWrite(compactor::noteWrite);
    counters = new Counters(directory == null ? SequenceLog.NONE : directory.sequences());
    functions = new FunctionRegistry(cluster);
    timer.setRemoveOnCancelPolicy(true);
  }

  public static Database inMemory(int nodeCount) {
    return new Database(nodeCount, (direct, _) -> direct);
  }

  /// Opens the database in a directory. A writer creates it if need be, and is the only one.
  ///
  /// @param nodeCount null for as many as it has. Another number moves its rows.
  public static Database open(Path path, @Nullable Integer nodeCount, boolean isReadOnly) {
    if (nodeCount != null) {
      var _ = requireValid(nodeCount);
    }
    return new Database(
        isReadOnly
            ? FollowedDirectory.open(path, nodeCount)
            : WritableDirectory.open(path, WritableDirectory.Options.of(nodeCount), Splitting::run),
        (direct, _) -> direct);
  }

  public int nodeCount() {
    return cluster.nodeCount();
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
        try (Directory _ = directory) {
          compactor.close();
          sessions.forEach(LocalSession::close);
          timer.shutdownNow();
          timer.close();
          counters.close();
          cluster.close();
          memory.pool().clear();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /// What a new session starts with.
  Settings defaults() {
    return defaults;
  }

  boolean isReadOnly() {
    return directory != null && directory.isReadOnly();
  }

  /// Lets a transaction that has read nothing yet see what another process has committed.
  void catchUp(Transaction transaction) {
    if (directory != null && directory.isReadOnly() && !transaction.hasRead()) {
      directory.catchUp();
    }
  }

  void backUp(String target, Runnable checkCancelled) {
    if (directory == null) {
      throw new SluiceException(
              SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "BACKUP needs a database in a directory")
          .hint("COPY … TO exports a table that is in memory.");
    }
    Backup.copy(directory, target, checkCancelled);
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

  private static int requireValid(int nodeCount) {
    if (nodeCount < 1 || nodeCount > MAX_NODES) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "the number of nodes must be from 1 to %d, not %d".formatted(MAX_NODES, nodeCount));
    }
    return nodeCount;
  }
}
