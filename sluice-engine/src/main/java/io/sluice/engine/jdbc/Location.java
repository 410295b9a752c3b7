package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.directory.Directory;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The database that a URL names. Connections to equal locations share it, unless it is private.
sealed interface Location {
  String MEMORY_PREFIX = "mem:";

  record Private() implements Location {}

  record Shared(String name) implements Location {}

  /// @param path without links, so that each directory has one
  record OnDisk(Path path, boolean isReadOnly) implements Location {}

  /// @param text what stands between the URL's prefix and its parameters
  static Location parse(String text, boolean isReadOnly) {
    // Those who know SQLite or DuckDB mean no directory by ":memory:".
    boolean isPrivate = text.isEmpty() || text.equals(MEMORY_PREFIX) || text.equals(":memory:");
    if (isPrivate || text.startsWith(MEMORY_PREFIX)) {
      if (isReadOnly) {
        throw new SluiceException(
            SqlState.INVALID_PARAMETER_VALUE,
            "only a database in a directory can be opened read-only");
      }
      return isPrivate ? new Private() : new Shared(text.substring(MEMORY_PREFIX.length()));
    }
    if (text.startsWith("//")) {
      throw SluiceException.unsupported("a URL with a host")
          .hint("Use jdbc:sluice:DIRECTORY, jdbc:sluice: or jdbc:sluice:mem:NAME.");
    }
    return new OnDisk(Directory.resolve(text), isReadOnly);
  }

  default String name() {
    return this instanceof OnDisk(Path path, _) ? path.toString() : "";
  }

  default Database open(@Nullable Integer nodeCount) {
    return this instanceof OnDisk(Path path, boolean isReadOnly)
        ? Database.open(path, nodeCount, isReadOnly)
        : Database.inMemory(Objects.requireNonNullElse(nodeCount, 1));
  }
}
