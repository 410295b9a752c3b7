package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.engine.Result;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// The columns of tables and views that a result passes on unchanged, as the catalog has them now.
final class SourceColumns {
  /// The names are empty for a computed column.
  record Source(String schema, String table, boolean isAutoIncrement) {}

  private static final Source NONE = new Source("", "", false);

  private final Map<Result.Origin, Source> sources = new HashMap<>();

  SourceColumns(SluiceConnection connection, List<Result.Field> fields) throws SQLException {
    String relations =
        fields.stream()
            .map(Result.Field::origin)
            .filter(origin -> !origin.equals(Result.Origin.NONE))
            .map(origin -> Long.toString(origin.relation()))
            .distinct()
            .collect(Collectors.joining(", "));
    if (relations.isEmpty()) {
      return;
    }
    String query =
        """
        SELECT attrelid, attnum, nspname, relname,
          attidentity <> '' OR coalesce(starts_with(adbin, 'nextval('), false)
        FROM pg_catalog.pg_attribute
        JOIN pg_catalog.pg_class ON pg_class.oid = attrelid
        JOIN pg_catalog.pg_namespace ON pg_namespace.oid = relnamespace
        LEFT JOIN pg_catalog.pg_attrdef ON adrelid = attrelid AND adnum = attnum
        WHERE attrelid IN (%s)
        """
            .formatted(relations);
    try (Result result = connection.lookUp(query)) {
      for (Chunk chunk; (chunk = result.next()) != null; ) {
        for (int row = 0; row < chunk.rowCount(); row++) {
          sources.put(
              new Result.Origin(lane(chunk, 0, row), (int) lane(chunk, 1, row)),
              new Source(text(chunk, 2, row), text(chunk, 3, row), lane(chunk, 4, row) != 0));
        }
      }
    } catch (SluiceException error) {
      throw SqlExceptions.of(error);
    }
  }

  Source of(Result.Field field) {
    return sources.getOrDefault(field.origin(), NONE);
  }

  private static long lane(Chunk chunk, int column, int row) {
    return ((LongVector) chunk.column(column)).values()[row];
  }

  private static String text(Chunk chunk, int column, int row) {
    return ((TextVector) chunk.column(column)).getString(row);
  }
}
