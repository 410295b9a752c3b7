package io.sluice.engine.jdbc;

import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Result;
import io.sluice.plan.Quoting;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The rows that a statement's changes return as their generated keys. As with PostgreSQL's driver,
/// they are those of a `RETURNING` list.
final class GeneratedKeys {
  /// The list that asks for no keys.
  static final String NONE = "";

  private final List<Chunk> chunks = new ArrayList<>();
  private List<Result.Field> fields = List.of();
  private ZoneId zone = ZoneOffset.UTC;

  static String list(int wanted) throws SQLException {
    if (wanted != Statement.RETURN_GENERATED_KEYS && wanted != Statement.NO_GENERATED_KEYS) {
      throw SqlExceptions.of(
          SqlState.INVALID_PARAMETER_VALUE,
          "expected RETURN_GENERATED_KEYS or NO_GENERATED_KEYS, not " + wanted);
    }
    return wanted == Statement.RETURN_GENERATED_KEYS ? "*" : NONE;
  }

  static String list(String @Nullable [] names) {
    return names == null
        ? NONE
        : Arrays.stream(names).map(Quoting::name).collect(Collectors.joining(", "));
  }

  static String list(int @Nullable [] positions) throws SQLException {
    SqlExceptions.checkSupported(
        positions == null || positions.length == 0, "choosing generated keys by position");
    return NONE;
  }

  /// Copies the rows, so that their statement can end. Returns their number.
  long add(Result result) {
    if (!fields.equals(result.fields())) {
      chunks.clear();
    }
    fields = result.fields();
    zone = result.zone();
    long rowCount = 0;
    for (Chunk chunk; (chunk = result.next()) != null; ) {
      chunks.add(chunk.copy(0, chunk.rowCount(), Allocator.HEAP));
      rowCount += chunk.rowCount();
    }
    return rowCount;
  }

  Result read() {
    return new Rows(fields, zone, List.copyOf(chunks).iterator());
  }

  private record Rows(List<Result.Field> fields, ZoneId zone, Iterator<Chunk> chunks)
      implements Result {
    @Override
    public boolean hasRows() {
      return true;
    }

    @Override
    public @Nullable Chunk next() {
      return chunks.hasNext() ? chunks.next() : null;
    }

    @Override
    public String commandTag() {
      return "SELECT";
    }

    @Override
    public long rowsWritten() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
