package io.sluice.bench.wire;

import io.sluice.data.type.TypeOid;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// What PostgreSQL's JDBC driver says of `schema.sql`, as text.
final class DriverView {
  /// These have an oid in them, or PostgreSQL's estimates.
  private static final Set<String> UNEQUAL = Set.of("SPECIFIC_NAME", "CARDINALITY", "PAGES");

  private final StringBuilder text = new StringBuilder();

  private DriverView() {}

  static String ofSchema(Connection connection) throws SQLException {
    DriverView view = new DriverView();
    DatabaseMetaData meta = connection.getMetaData();
    view.add(meta.getSchemas());
    view.add(meta.getCatalogs(), row -> row.startsWith("sluice"));
    for (String schema : List.of("public", "shop")) {
      view.add(meta.getTables(null, schema, "%", null));
      view.add(meta.getColumns(null, schema, "%", "%"));
      view.add(meta.getFunctions(null, schema, "%"));
      view.add(meta.getFunctionColumns(null, schema, "%", "%"));
      view.add(meta.getProcedures(null, schema, "%"));
      view.add(meta.getUDTs(null, schema, "%", new int[] {Types.DISTINCT}));
      view.add(meta.getTablePrivileges(null, schema, "%"), row -> row.contains("|ann|"));
      for (String table : List.of("items", "Order Lines")) {
        view.add(meta.getPrimaryKeys(null, schema, table));
        view.add(meta.getIndexInfo(null, schema, table, false, true));
        view.add(meta.getBestRowIdentifier(null, schema, table, 0, true));
        view.add(meta.getImportedKeys(null, schema, table));
        view.add(meta.getExportedKeys(null, schema, table));
      }
    }
    Set<String> types =
        TypeOid.ALL.stream()
            .flatMap(type -> Stream.of(type.name(), "_" + type.name()))
            .collect(Collectors.toSet());
    view.add(meta.getTypeInfo(), row -> types.contains(row.substring(0, row.indexOf('|'))));
    view.line(
        meta.getUserName(),
        meta.getMaxColumnNameLength(),
        meta.getMaxColumnsInIndex(),
        connection.getSchema(),
        meta.getSQLKeywords().contains("ilike"));
    return view.text.toString();
  }

  static String ofResults(Connection connection) throws SQLException {
    DriverView view = new DriverView();
    for (String query :
        List.of(
            "TABLE items",
            "TABLE kinds",
            "TABLE stocked",
            "SELECT i.name AS title, l.*, i.id + 1 AS next FROM items i LEFT JOIN shop.\"Order Lines\" l ON line = id ORDER BY price",
            "WITH some_items AS MATERIALIZED (SELECT id FROM items) SELECT id, count(*) FROM some_items GROUP BY id",
            "SELECT 'items'::regclass AS r, 1::oid AS o, current_user")) {
      try (PreparedStatement statement = connection.prepareStatement(query)) {
        view.add(statement.getMetaData());
        try (ResultSet rows = statement.executeQuery()) {
          view.add(rows.getMetaData());
        }
      }
    }
    connection.setAutoCommit(false);
    try (Statement statement =
            connection.createStatement(
                ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE);
        ResultSet rows = statement.executeQuery("SELECT id, stock FROM items WHERE name = 'tea'")) {
      rows.next();
      rows.updateShort("stock", (short) 9);
      rows.updateRow();
      view.add(statement.executeQuery("SELECT name, stock FROM items"));
    }
    connection.rollback();
    return view.text.toString();
  }

  private void add(ResultSetMetaData meta) throws SQLException {
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      line(
          meta.getColumnLabel(i),
          meta.getTableName(i),
          meta.getColumnType(i),
          meta.getColumnTypeName(i),
          meta.getColumnClassName(i),
          meta.getPrecision(i),
          meta.getScale(i),
          meta.isNullable(i),
          meta.isAutoIncrement(i));
    }
  }

  private void add(ResultSet rows) throws SQLException {
    add(rows, _ -> true);
  }

  /// Sorts the rows, since the driver orders some by their oids.
  private void add(ResultSet rows, Predicate<String> isShown) throws SQLException {
    try (rows) {
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(UNEQUAL.contains(rows.getMetaData().getColumnLabel(i)) ? "" : rows.getString(i));
        }
        lines.add(line.toString());
      }
      line(rows.getMetaData().getColumnLabel(1));
      lines.stream().filter(isShown).sorted().forEach(this::line);
    }
  }

  private void line(Object... values) {
    text.append(Arrays.toString(values)).append('\n');
  }
}
