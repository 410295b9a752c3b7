package io.sluice.engine.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// Lists keys and indexes.
interface KeyMetaData extends CatalogMetaData {
  @Override
  default ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return list(
            """
            TABLE_CAT    current_database()
            TABLE_SCHEM  table_schema
            TABLE_NAME   table_name
            COLUMN_NAME  column_name
            KEY_SEQ      key_position::smallint
            PK_NAME      constraint_name
            """,
            primaryKeyColumns())
        .inCatalog(catalog)
        .named("table_schema", schema)
        .named("table_name", table)
        .orderedBy("table_schema, table_name, column_name");
  }

  /// The primary key.
  @Override
  default ResultSet getBestRowIdentifier(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      int scope,
      boolean nullable)
      throws SQLException {
    return list(
            """
            SCOPE           %d::smallint
            COLUMN_NAME     column_name
            DATA_TYPE       code
            TYPE_NAME       udt_name
            COLUMN_SIZE     column_size
            BUFFER_LENGTH   NULL::integer
            DECIMAL_DIGITS  decimal_digits::smallint
            PSEUDO_COLUMN   %d::smallint
            """
                .formatted(bestRowSession, bestRowNotPseudo),
            "%s JOIN %s USING (table_schema, table_name, column_name)"
                .formatted(primaryKeyColumns(), TableMetaData.typedColumns()))
        .inCatalog(catalog)
        .named("table_schema", schema)
        .named("table_name", table)
        .orderedBy("table_schema, table_name, key_position");
  }

  @Override
  default ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean unique,
      boolean approximate)
      throws SQLException {
    return list(
            """
            TABLE_CAT         current_database()
            TABLE_SCHEM       schemaname
            TABLE_NAME        tablename
            NON_UNIQUE        is_unique = 'NO'
            INDEX_QUALIFIER
            INDEX_NAME        indexname
            TYPE              %d::smallint
            ORDINAL_POSITION  ordinal_position::smallint
            COLUMN_NAME       column_name
            ASC_OR_DESC       CASE is_descending WHEN 'YES' THEN 'D' ELSE 'A' END
            CARDINALITY       NULL::bigint
            PAGES             NULL::bigint
            FILTER_CONDITION
            """
                .formatted(tableIndexOther),
            "pg_catalog.sluice_index_columns")
        .inCatalog(catalog)
        .named("schemaname", schema)
        .named("tablename", table)
        .named("is_unique", unique ? "YES" : null)
        .orderedBy("is_unique DESC, indexname, schemaname, ordinal_position");
  }

  private static String primaryKeyColumns() {
    return """
        (SELECT table_schema, table_name, column_name, constraint_name, ordinal_position AS key_position
         FROM information_schema.key_column_usage
         JOIN information_schema.table_constraints USING (table_schema, table_name, constraint_name)
         WHERE constraint_type = 'PRIMARY KEY') AS keys
        """;
  }
}
