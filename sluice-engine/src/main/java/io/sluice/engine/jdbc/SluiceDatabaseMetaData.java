package io.sluice.engine.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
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
    PreparedStatement query =
        prepare(
            """
            SELECT 'public' AS "TABLE_SCHEM", CAST(NULL AS text) AS "TABLE_CATALOG"
            WHERE 'public' LIKE ?
            """);
    query.setString(1, pattern == null ? "%" : pattern);
    return query.executeQuery();
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return prepare("SELECT 'TABLE' AS \"TABLE_TYPE\" UNION ALL SELECT 'VIEW'").executeQuery();
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return noRows("TABLE_CAT");
  }

  @Override
  public ResultSet getPrimaryKeys(String catalog, String schema, String table) throws SQLException {
    return noRows("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ PK_NAME");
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
      String catalog, String schema, String table, boolean unique, boolean approximate)
      throws SQLException {
    return noRows(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE INDEX_QUALIFIER INDEX_NAME TYPE
        ORDINAL_POSITION COLUMN_NAME ASC_OR_DESC CARDINALITY PAGES FILTER_CONDITION\
        """);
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
    String columns =
        Arrays.stream(columnNames.split("\\s+"))
            .map(name -> "CAST(NULL AS text) AS \"" + name + "\"")
            .collect(Collectors.joining(", "));
    return prepare("SELECT " + columns + " WHERE false").executeQuery();
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.closeOnCompletion();
    return statement;
  }
}
