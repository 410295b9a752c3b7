package io.sluice.engine;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.plan.Plan;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The outcome of one statement, whose rows are computed as they are fetched. One thread at a time
/// may use it.
public interface Result extends AutoCloseable {
  /// The oid of a table or view, and the number of a column of it.
  record Origin(long relation, int column) {
    public static final Origin NONE = new Origin(0, 0);
  }

  record Field(String name, SqlType type, Origin origin) {
    public Field(String name, SqlType type) {
      this(name, type, Origin.NONE);
    }

    static List<Field> of(Plan.Output output) {
      return IntStream.range(0, output.names().size())
          .mapToObj(i -> new Field(output.names().get(i), output.output().get(i).type()))
          .toList();
    }
  }

  /// A remark on a statement that has not failed.
  record Warning(Level level, String message) {}

  enum Level {
    /// The statement had nothing to do, as it allowed for.
    NOTICE,
    WARNING
  }

  /// False for a statement that only has a command tag.
  boolean hasRows();

  List<Field> fields();

  /// For `COPY TO STDOUT`, whose rows are lines of text: how many values each line holds.
  default OptionalInt copiedColumns() {
    return OptionalInt.empty();
  }

  /// Whether it is a `COPY TO STDOUT` whose rows are not lines, since the server encodes them.
  default boolean isBinaryCopy() {
    return false;
  }

  /// All of them are known before the first row is.
  default List<Warning> warnings() {
    return List.of();
  }

  /// The time zone in which its values are shown.
  default ZoneId zone() {
    return ZoneOffset.UTC;
  }

  /// Waits for the next chunk, which is good until the next call; null at the end. Raises the
  /// statement's error if it failed.
  @Nullable Chunk next();

  /// Whether [#next] is known to have a chunk at once.
  default boolean hasChunk() {
    return false;
  }

  /// PostgreSQL's, such as `INSERT 0 3`. For a statement with rows it is known at their end.
  String commandTag();

  /// The rows that the statement wrote; 0 for one that has rows, whose tag counts them.
  long rowsWritten();

  /// Stops the statement if it still runs, and frees what it holds.
  @Override
  void close();
}
