package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.Session;
import io.sluice.engine.function.JavaFunctions;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A database with a count of its connections. It closes with the last of them.
final class OpenDatabase {
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final Map<String, OpenDatabase> SHARED = new HashMap<>();

  private final @Nullable String name;
  private final int nodeCount;
  private final Database database;
  private int connectionCount;

  private OpenDatabase(@Nullable String name, int nodeCount) {
    this.name = name;
    this.nodeCount = nodeCount;
    database = Database.inMemory(nodeCount);
  }

  static OpenDatabase acquire(ConnectionOptions options) {
    String name = options.sharedName();
    Integer asked = options.nodeCount();
    int nodeCount = asked == null ? 1 : asked;
    LOCK.lock();
    try {
      OpenDatabase open =
          name == null
              ? new OpenDatabase(null, nodeCount)
              : SHARED.computeIfAbsent(name, _ -> new OpenDatabase(name, nodeCount));
      if (asked != null && nodeCount != open.nodeCount) {
        throw new SluiceException(
            SqlState.INVALID_PARAMETER_VALUE,
            "database \"%s\" is already open with nodes=%d".formatted(name, open.nodeCount));
      }
      open.connectionCount++;
      return open;
    } finally {
      LOCK.unlock();
    }
  }

  JavaFunctions functions() {
    return database.functions();
  }

  Session connect() {
    return database.connect();
  }

  void release() {
    LOCK.lock();
    try {
      if (--connectionCount > 0) {
        return;
      }
      SHARED.remove(name);
    } finally {
      LOCK.unlock();
    }
    database.close();
  }
}
