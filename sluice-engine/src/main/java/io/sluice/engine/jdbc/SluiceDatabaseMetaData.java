package io.sluice.engine.jdbc;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Describes the database. Its result sets are the answers to queries, with the columns that JDBC
/// prescribes; kinds of object that Sluice lacks give no rows.
final class SluiceDatabaseMetaData implements DatabaseMetaDataDefaults {
  private static final String FOREIGN_KEYS =
      """
      PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
      FKCOLUMN_NAME KEY_SEQ UPDATE_RULE DELETE_RULE FK_NAME PK_NAME DEFERRABILITY\
      """;

  private final SluiceConnection connection;

  SluiceDatabaseMetaData(SluiceConnection connection) {
    this.connection = connection;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return connection.url();
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String pattern)
      throws SQLException {
    return matching(
        """
        SELECT schema_name AS "TABLE_SCHEM", NULL::text AS "TABLE_CATALOG"
        FROM information_schema.schemata WHERE schema_name LIKE ? ORDER BY 1
        """,
        pattern);
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return matching(
        """
        SELECT * FROM (VALUES ('LOCAL TEMPORARY'), ('SYSTEM VIEW'), ('TABLE'), ('VIEW'))
          AS types ("TABLE_TYPE")
        """);
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      String @Nullable [] types)
      throws SQLException {
    String wanted =
        types == null
            ? "true"
            : Arrays.stream(types)
                .map(type -> " OR kind = " + ConnectionOptions.quoted(type))
                .collect(Collectors.joining("", "false", ""));
    return matching(
        """
        SELECT %s, table_schema AS "TABLE_SCHEM", table_name AS "TABLE_NAME", kind AS "TABLE_TYPE", %s
        FROM (SELECT *, CASE WHEN table_schema IN ('information_schema', 'pg_catalog') THEN 'SYSTEM VIEW'
                             WHEN table_type = 'BASE TABLE' THEN 'TABLE'
                             ELSE table_type END AS kind
              FROM information_schema.tables) AS t
        WHERE table_schema LIKE ? AND table_name LIKE ? AND (%s)
        ORDER BY kind, table_schema, table_name
        """
            .formatted(
                nulls("TABLE_CAT"),
                nulls(
                    "REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION"),
                wanted),
        schema,
        name);
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    return matching(
        """
        SELECT %s, table_schema AS "TABLE_SCHEM", table_name AS "TABLE_NAME",
          column_name AS "COLUMN_NAME", code AS "DATA_TYPE", udt_name AS "TYPE_NAME",
          coalesce(character_maximum_length,
                   CASE WHEN numeric_precision_radix = 10 THEN numeric_precision END,
                   size) AS "COLUMN_SIZE",
          NULL::integer AS "BUFFER_LENGTH",
          coalesce(numeric_scale, datetime_precision) AS "DECIMAL_DIGITS", 10 AS "NUM_PREC_RADIX",
          CASE is_nullable WHEN 'YES' THEN 1 ELSE 0 END AS "NULLABLE", %s,
          column_default AS "COLUMN_DEF", NULL::integer AS "SQL_DATA_TYPE",
          NULL::integer AS "SQL_DATETIME_SUB", character_octet_length AS "CHAR_OCTET_LENGTH",
          ordinal_position AS "ORDINAL_POSITION", is_nullable AS "IS_NULLABLE", %s,
          NULL::smallint AS "SOURCE_DATA_TYPE",
          CASE WHEN starts_with(column_default, 'nextval(') THEN 'YES' ELSE is_identity END AS "IS_AUTOINCREMENT",
          'NO' AS "IS_GENERATEDCOLUMN"
        FROM information_schema.columns
          JOIN (VALUES %s) AS types (name, code, size) ON name = lower(data_type)
        WHERE table_schema LIKE ? AND table_name LIKE ? AND column_name LIKE ?
        ORDER BY table_schema, table_name, ordinal_position
        """
            .formatted(
                nulls("TABLE_CAT"),
                nulls("REMARKS"),
                nulls("SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE"),
                typeRows()),
        schema,
        table,
        column);
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return noRows("TABLE_CAT");
  }

  @Override
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return matching(
        """
        SELECT %s, table_schema AS "TABLE_SCHEM", table_name AS "TABLE_NAME", column_name AS "COLUMN_NAME",
          ordinal_position::smallint AS "KEY_SEQ", constraint_name AS "PK_NAME"
        FROM information_schema.key_column_usage
        JOIN information_schema.table_constraints USING (table_schema, table_name, constraint_name)
        WHERE constraint_type = 'PRIMARY KEY' AND table_schema LIKE ? AND table_name LIKE ?
        ORDER BY table_schema, table_name, column_name
        """
            .formatted(nulls("TABLE_CAT")),
        exactly(schema),
        exactly(table));
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return noRows(FOREIGN_KEYS);
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return noRows(FOREIGN_KEYS);
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean unique,
      boolean approximate)
      throws SQLException {
    return matching(
        """
        SELECT %s, schemaname AS "TABLE_SCHEM", tablename AS "TABLE_NAME", is_unique = 'NO' AS "NON_UNIQUE", %s,
          indexname AS "INDEX_NAME", %s::smallint AS "TYPE", ordinal_position::smallint AS "ORDINAL_POSITION",
          column_name AS "COLUMN_NAME", CASE is_descending WHEN 'YES' THEN 'D' ELSE 'A' END AS "ASC_OR_DESC",
          NULL::bigint AS "CARDINALITY", NULL::bigint AS "PAGES", %s
        FROM pg_catalog.sluice_index_columns
        WHERE schemaname LIKE ? AND tablename LIKE ? AND is_unique LIKE ?
        ORDER BY "NON_UNIQUE", indexname, schemaname, ordinal_position
        """
            .formatted(
                nulls("TABLE_CAT"),
                nulls("INDEX_QUALIFIER"),
                tableIndexOther,
                nulls("FILTER_CONDITION")),
        exactly(schema),
        exactly(table),
        unique ? "YES" : null);
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String name) throws SQLException {
    return noRows(
        """
        PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS
        PROCEDURE_TYPE SPECIFIC_NAME\
        """);
  }

  @Override
  public ResultSet getUDTs(String catalog, String schema, String name, int[] types)
      throws SQLException {
    return noRows("TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE REMARKS BASE_TYPE");
  }

  private ResultSet noRows(String columnNames) throws SQLException {
    return matching("SELECT " + nulls(columnNames) + " WHERE false");
  }

  /// The pattern that matches only that name.
  private static @Nullable String exactly(@Nullable String name) {
    return name == null ? null : name.replaceAll("[\\\\%_]", "\\\\$0");
  }

  private static String nulls(String columnNames) {
    return Arrays.stream(columnNames.split("\\s+"))
        .map(name -> "NULL::text AS \"" + name + "\"")
        .collect(Collectors.joining(", "));
  }

  /// The name, JDBC code and size of each type that a column can have.
  private static String typeRows() {
    List<String> rows = new ArrayList<>();
    for (TypeKind kind : EnumSet.complementOf(EnumSet.of(TypeKind.UNKNOWN, TypeKind.ELEMENT))) {
      JdbcTypes.Description type =
          JdbcTypes.describe(
              kind == TypeKind.ARRAY ? SqlType.arrayOf(SqlType.TEXT) : SqlType.of(kind));
      rows.add("('%s', %s, %s)".formatted(kind.sqlName(), type.code(), type.precision()));
    }
    return String.join(", ", rows);
  }

  /// @param patterns one for each `LIKE ?`; null matches everything
  private ResultSet matching(String sql, @Nullable String... patterns) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.closeOnCompletion();
    for (int i = 0; i < patterns.length; i++) {
      statement.setString(i + 1, Objects.requireNonNullElse(patterns[i], "%"));
    }
    return statement.executeQuery();
  }
}
