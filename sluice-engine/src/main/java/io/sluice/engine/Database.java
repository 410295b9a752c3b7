package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.activity.QueryLog;
import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Transaction;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.directory.Directory;
import io.sluice.engine.directory.FollowedDirectory;
import io.sluice.engine.directory.Home;
import io.sluice.engine.directory.WritableDirectory;
import io.sluice.engine.function.FunctionRegistry;
import io.sluice.engine.function.JavaFunctions;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.Members;
import io.sluice.engine.node.Transport;
import io.sluice.engine.sequence.Counters;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.engine.settings.Settings;
import io.sluice.engine.user.SessionUser;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Catalog;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A database in this JVM, with its nodes. Closing it stops its statements, and gives back its
/// threads, memory and files.
public final class Database implements AutoCloseable {
  public static final int MAX_NODES = 64;

  /// What clients call it.
  public static final String NAME = Catalog.DATABASE;

  private final MemoryAccount memory = MemoryAccount.root(Settings.MEMORY_LIMIT.initial());
  private final Admission admission = new Admission(memory);
  private final @Nullable Home home;
  private final Settings defaults;
  private final Cluster cluster;
  private final CatalogStore catalog;
  private final Compaction compaction = new Compaction(this);
  private final Compactor compactor = new Compactor(compaction);
  private final Counters counters;
  private final FunctionRegistry functions;
  private final Map<Integer, LocalSession> sessions = new ConcurrentHashMap<>();
  private final QueryLog log = new QueryLog();
  private final AtomicLong analyzeCount = new AtomicLong();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("sluice-timer").daemon().factory());
  private final ReentrantLock lock = new ReentrantLock();
  private int lastSessionId;
  private boolean isClosed;

  /// `network` stands between the nodes, and gets the database's memory for what it decodes.
  Database(int nodeCount, BiFunction<Transport, MemoryAccount, Transport> network) {
    this(embedded(requireValid(nodeCount), network, null), null);
  }

  Database(Directory directory, BiFunction<Transport, MemoryAccount, Transport> network) {
    this(embedded(directory.nodeCount(), network, directory.folder()), directory);
  }

  /// It closes its home in the end, or now if that cannot be attached.
  private Database(Function<MemoryAccount, Cluster> nodes, @Nullable Home home) {
    this.home = home;
    defaults =
        Optional.ofNullable(home)
            .flatMap(Home::tempDirectory)
            .map(temp -> Settings.DEFAULTS.withDefault(Settings.TEMP_DIRECTORY, temp.toString()))
            .orElse(Settings.DEFAULTS);
    cluster = nodes.apply(memory);
    catalog =
        home == null
            ? new CatalogStore(cluster, Journal.NONE, Version.INITIAL)
            : new CatalogStore(cluster, home.journal(), home.version());
    catalog.onWrite(compactor::noteWrite);
    counters = new Counters(home == null ? SequenceLog.NONE : home.sequences());
    functions = new FunctionRegistry(cluster::install);
    timer.setRemoveOnCancelPolicy(true);
    try {
      if (home != null) {
        home.attach(cluster, catalog);
      }
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  /// The coordinator of data nodes that run elsewhere. [Home#attach] gets its [Cluster].
  ///
  /// @param members is given the account that pays for what it decodes
  public static Database coordinating(Function<MemoryAccount, Members> members, Home home) {
    return new Database(memory -> Cluster.over(members.apply(memory), memory), home);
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
    return cluster.roster().nodeCount();
  }

  /// Its roles and grants, as of the last commit.
  public Access access() {
    if (home != null) {
      home.catchUp();
    }
    return catalog.access();
  }

  public JavaFunctions functions() {
    return functions;
  }

  /// Whether a statement that began now could read the tables.
  public boolean isReady() {
    try {
      var _ = access();
    } catch (SluiceException _) {
      return false;
    }
    return cluster.members().statuses().stream()
        .anyMatch(node -> !node.isCoordinator() && node.isUp());
  }

  public QueryLog log() {
    return log;
  }

  /// Raises 28000 unless the role may log in.
  public Monitor monitor(long userId) {
    return new Monitor(this, new SessionUser(catalog::access, userId));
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
      do {
        lastSessionId = lastSessionId % Integer.MAX_VALUE + 1;
      } while (sessions.containsKey(lastSessionId));
      LocalSession session = new LocalSession(this, lastSessionId, client);
      sessions.put(lastSessionId, session);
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
        try (Home _ = home) {
          compactor.close();
          sessions.values().forEach(LocalSession::close);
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
    return home != null && home.isReadOnly();
  }

  /// Lets a transaction that has read nothing yet see what another process has committed.
  void catchUp(Transaction transaction) {
    if (home != null && !transaction.hasRead()) {
      home.catchUp();
    }
  }

  void backUp(String target, Runnable checkCancelled) {
    if (home == null) {
      throw new SluiceException(
              SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "BACKUP needs a database in a directory")
          .hint("COPY … TO exports a table that is in memory.");
    }
    home.backUp(target, checkCancelled);
  }

  public MemoryAccount memory() {
    return memory;
  }

  /// If tables cannot move to the temporary directory to make room, the limit stays as it was.
  void limitMemory(long bytes, String tempDirectory) {
    long before = memory.limitBytes();
    memory.setLimitBytes(bytes);
    try {
      cluster.members().limitMemory(bytes, bytes < before, tempDirectory);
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

  /// Changes with what makes plans out of date, and no snapshot shows: Java functions and
  /// `ANALYZE`.
  long planEpoch() {
    return functions.changeCount() + analyzeCount.get();
  }

  void noteAnalyzed() {
    analyzeCount.incrementAndGet();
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
    sessions.remove(session.id(), session);
  }

  Collection<LocalSession> sessions() {
    return sessions.values();
  }

  @Nullable LocalSession session(int id) {
    return sessions.get(id);
  }

  private static Function<MemoryAccount, Cluster> embedded(
      int nodeCount,
      BiFunction<Transport, MemoryAccount, Transport> network,
      @Nullable SegmentFolder folder) {
    return memory ->
        Cluster.embedded(nodeCount, memory, direct -> network.apply(direct, memory), folder);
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
