package io.sluice.engine.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.Client;
import io.sluice.engine.Database;
import io.sluice.engine.Session;
import io.sluice.engine.function.JavaFunctions;
import io.sluice.plan.catalog.Role;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A database with a count of its connections. It opens with the first of them and closes with the
/// last, and those of other databases wait for neither.
final class OpenDatabase {
  private static final Map<Location, OpenDatabase> SHARED = new ConcurrentHashMap<>();

  private final Location location;
  private final AtomicInteger connectionCount = new AtomicInteger();
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Database database;

  private OpenDatabase(Location location) {
    this.location = location;
  }

  static OpenDatabase acquire(ConnectionOptions options) {
    Location location = options.location();
    OpenDatabase open =
        location instanceof Location.Private
            ? new OpenDatabase(location).counted()
            : SHARED.compute(
                location,
                (_, known) -> (known == null ? new OpenDatabase(location) : known).counted());
    try {
      open.open(options.nodeCount());
      return open;
    } catch (RuntimeException | Error failure) {
      open.release();
      throw failure;
    }
  }

  JavaFunctions functions() {
    return requireNonNull(database).functions();
  }

  MemoryAccount memory() {
    return requireNonNull(database).memory();
  }

  Session connect(Client.Input input) {
    return requireNonNull(database).connect(new Client(Role.ADMINISTRATOR_ID, Map.of(), input));
  }

  boolean isReadOnly() {
    return location instanceof Location.OnDisk(_, boolean isReadOnly) && isReadOnly;
  }

  void release() {
    lock.lock();
    try {
      if (connectionCount.decrementAndGet() == 0) {
        try (Database _ = database) {
          database = null;
        } finally {
          SHARED.computeIfPresent(
              location, (_, open) -> open.connectionCount.get() == 0 ? null : open);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /// Counts one more user, who must release it.
  OpenDatabase counted() {
    connectionCount.incrementAndGet();
    return this;
  }

  private void open(@Nullable Integer nodeCount) {
    lock.lock();
    try {
      Database open = database;
      if (open == null) {
        database = location.open(nodeCount);
      } else if (nodeCount != null && nodeCount != open.nodeCount()) {
        throw new SluiceException(
            SqlState.INVALID_PARAMETER_VALUE,
            "database \"%s\" is already open with nodes=%d"
                .formatted(location.name(), open.nodeCount()));
      }
    } finally {
      lock.unlock();
    }
  }
}
