package io.sluice.bench.cluster;

import io.sluice.engine.CaseFile;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/// Runs SQL through JDBC.
final class Answers {
  private Answers() {}

  /// Each row as its values joined by `|`.
  static List<String> of(java.sql.Connection connection, String sql) throws SQLException {
    return answer(connection, sql).rows().stream().map(row -> String.join("|", row)).toList();
  }

  static CaseFile.Answer answer(java.sql.Connection connection, String sql) throws SQLException {
    CaseFile.Answer answer =
        new CaseFile.Answer(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    try (java.sql.Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        int width = rows.getMetaData().getColumnCount();
        for (int column = 1; column <= width; column++) {
          answer.names().add(rows.getMetaData().getColumnLabel(column));
          answer
              .types()
              .add(
                  rows instanceof PgResultSet typed
                      ? typeName(Oid.toString(typed.getColumnOID(column)))
                      : "");
        }
        while (rows.next()) {
          List<String> row = new ArrayList<>();
          for (int column = 1; column <= width; column++) {
            row.add(rows.getString(column));
          }
          answer.rows().add(row);
        }
      }
    }
    return answer;
  }

  /// From the name of the driver's constant.
  private static String typeName(String constant) {
    if (constant.endsWith("_ARRAY")) {
      return typeName(constant.replace("_ARRAY", "")) + "[]";
    }
    return switch (constant) {
      case "BOOL" -> "boolean";
      case "INT2" -> "smallint";
      case "INT4" -> "integer";
      case "INT8" -> "bigint";
      case "FLOAT4" -> "real";
      case "FLOAT8" -> "double precision";
      case "VARCHAR" -> "character varying";
      case "TIME" -> "time without time zone";
      case "TIMESTAMP" -> "timestamp without time zone";
      case "TIMESTAMPTZ" -> "timestamp with time zone";
      case "CHAR" -> "\"char\"";
      // The driver has no constants for these.
      case "<unknown:22>" -> "int2vector";
      case "<unknown:30>" -> "oidvector";
      case "<unknown:24>" -> "regproc";
      case "<unknown:2205>" -> "regclass";
      case "<unknown:2206>" -> "regtype";
      case "<unknown:2211>" -> "regtype[]";
      case "<unknown:4089>" -> "regnamespace";
      case "<unknown:4096>" -> "regrole";
      default -> constant.toLowerCase(Locale.ROOT);
    };
  }
}
