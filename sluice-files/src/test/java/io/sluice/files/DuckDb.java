package io.sluice.files;

import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.ColumnDefinition;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/// The oracle. Its rows come back boxed as Sluice boxes them.
final class DuckDb {
  private static final Connection CONNECTION = connect();

  private DuckDb() {}

  static void run(String sql) {
    try (Statement statement = CONNECTION.createStatement()) {
      statement.execute(sql);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  static List<List<Object>> query(String sql) {
    try (Statement statement = CONNECTION.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<Object>> rows = new ArrayList<>();
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          Object value = result.getObject(column);
          row.add(
              value instanceof java.sql.Array list
                  ? Arrays.asList((Object[]) list.getArray())
                  : value);
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  static List<List<Object>> rows(String from, List<ColumnDefinition> columns) {
    String values = columns.stream().map(DuckDb::expression).collect(Collectors.joining(", "));
    List<List<Object>> rows = query("SELECT " + values + " FROM " + from);
    for (List<Object> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        row.set(i, row.get(i) == null ? null : box(row.get(i), columns.get(i).type()));
      }
    }
    return rows;
  }

  private static String expression(ColumnDefinition column) {
    return expression(column.type(), '"' + column.name() + '"');
  }

  private static String expression(SqlType type, String name) {
    String template =
        switch (type.kind()) {
          case ARRAY -> "list_transform(#, lambda x: " + expression(type.elementType(), "x") + ")";
          case TIME -> "epoch_us(DATE '1970-01-01' + #)";
          case UUID -> "replace(#::VARCHAR, '-', '')";
          case SMALLINT, INTEGER, BIGINT -> "#::BIGINT";
          case REAL, DOUBLE -> "#::DOUBLE";
          case DATE -> "# - DATE '1970-01-01'";
          case TIMESTAMP, TIMESTAMPTZ -> "epoch_us(#)";
          case BYTEA -> "hex(#)";
          case INTERVAL ->
              "(year(#) * 12 + month(#)) || ' ' || day(#) || ' '"
                  + " || ((hour(#) * 60 + minute(#)) * 60000000 + microsecond(#))";
          case BOOLEAN -> "#";
          default -> "#::VARCHAR";
        };
    return template.replace("#", name);
  }

  private static Object box(Object value, SqlType type) {
    return switch (type.kind()) {
      case NUMERIC -> new BigDecimal((String) value);
      case ARRAY ->
          RandomTable.array(
              type,
              ((List<?>) value)
                  .stream()
                      .map(each -> each == null ? null : box(each, type.elementType()))
                      .toList());
      case BYTEA, UUID -> ByteBuffer.wrap(java.util.HexFormat.of().parseHex((String) value));
      case INTERVAL -> {
        String[] parts = ((String) value).split(" ", -1);
        yield new Interval(
            Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Long.parseLong(parts[2]));
      }
      default -> value;
    };
  }

  private static Connection connect() {
    java.util.Properties settings = new java.util.Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("threads", "1");
    try {
      return DriverManager.getConnection("jdbc:duckdb:", settings);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
