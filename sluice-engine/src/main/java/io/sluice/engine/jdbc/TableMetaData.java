package io.sluice.engine.jdbc;

import io.sluice.plan.Quoting;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Lists schemas, tables, their columns and the privileges on them.
interface TableMetaData extends CatalogMetaData {
  @Override
  default ResultSet getCatalogs() throws SQLException {
    return list("TABLE_CAT datname", "pg_catalog.pg_database").orderedBy("1");
  }

  @Override
  default ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  default ResultSet getSchemas(@Nullable String catalog, @Nullable String schema)
      throws SQLException {
    return list(
            "TABLE_SCHEM schema_name\nTABLE_CATALOG catalog_name", "information_schema.schemata")
        .inCatalog(catalog)
        .like("schema_name", schema)
        .orderedBy("1");
  }

  @Override
  default ResultSet getTableTypes() throws SQLException {
    return list(
            "TABLE_TYPE kind",
            "(VALUES ('LOCAL TEMPORARY'), ('SYSTEM VIEW'), ('TABLE'), ('VIEW')) AS kinds (kind)")
        .orderedBy("1");
  }

  @Override
  default ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      String @Nullable [] types)
      throws SQLException {
    return list(
            """
            TABLE_CAT    table_catalog
            TABLE_SCHEM  table_schema
            TABLE_NAME   table_name
            TABLE_TYPE   kind
            REMARKS
            TYPE_CAT
            TYPE_SCHEM
            TYPE_NAME
            SELF_REFERENCING_COL_NAME
            REF_GENERATION
            """,
            """
            (SELECT *, CASE WHEN table_schema IN ('information_schema', 'pg_catalog') THEN 'SYSTEM VIEW'
                            WHEN table_type = 'BASE TABLE' THEN 'TABLE'
                            ELSE table_type END AS kind
             FROM information_schema.tables) AS tables
            """)
        .inCatalog(catalog)
        .like("table_schema", schema)
        .like("table_name", table)
        .where(
            types == null
                ? "true"
                : Arrays.stream(types)
                    .map(Quoting::literal)
                    .collect(Collectors.joining(", ", "kind = ANY (ARRAY[", "]::text[])")))
        .orderedBy("kind, table_schema, table_name");
  }

  @Override
  default ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    return list(
            """
            TABLE_CAT           table_catalog
            TABLE_SCHEM         table_schema
            TABLE_NAME          table_name
            COLUMN_NAME         column_name
            DATA_TYPE           code
            TYPE_NAME           udt_name
            COLUMN_SIZE         column_size
            BUFFER_LENGTH       NULL::integer
            DECIMAL_DIGITS      decimal_digits
            NUM_PREC_RADIX      10
            NULLABLE            (is_nullable = 'YES')::integer
            REMARKS
            COLUMN_DEF          column_default
            SQL_DATA_TYPE       NULL::integer
            SQL_DATETIME_SUB    NULL::integer
            CHAR_OCTET_LENGTH   character_octet_length
            ORDINAL_POSITION    ordinal_position
            IS_NULLABLE         is_nullable
            SCOPE_CATALOG
            SCOPE_SCHEMA
            SCOPE_TABLE
            SOURCE_DATA_TYPE    NULL::smallint
            IS_AUTOINCREMENT    CASE WHEN starts_with(column_default, 'nextval(') THEN 'YES' ELSE is_identity END
            IS_GENERATEDCOLUMN  'NO'
            """,
            typedColumns())
        .inCatalog(catalog)
        .like("table_schema", schema)
        .like("table_name", table)
        .like("column_name", column)
        .orderedBy("table_schema, table_name, ordinal_position");
  }

  @Override
  default ResultSet getTablePrivileges(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return privileges("table_privileges", "")
        .inCatalog(catalog)
        .like("table_schema", schema)
        .like("table_name", table)
        .orderedBy("table_schema, table_name, privilege_type, grantee");
  }

  @Override
  default ResultSet getColumnPrivileges(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    return privileges("column_privileges", "COLUMN_NAME column_name\n")
        .inCatalog(catalog)
        .named("table_schema", schema)
        .named("table_name", table)
        .like("column_name", column)
        .orderedBy("column_name, privilege_type, table_schema, table_name, grantee");
  }

  /// The view of columns, with each one's `code`, `column_size` and `decimal_digits`.
  static String typedColumns() {
    return """
        (SELECT *,
           coalesce(character_maximum_length,
                    CASE WHEN numeric_precision_radix = 10 THEN numeric_precision END,
                    size) AS column_size,
           coalesce(numeric_scale, datetime_precision) AS decimal_digits
         FROM information_schema.columns JOIN %s ON type_name = udt_name) AS columns
        """
        .formatted(TypeMetaData.jdbcTypes());
  }

  private Listing privileges(String view, String moreColumns) {
    return list(
        """
        TABLE_CAT     table_catalog
        TABLE_SCHEM   table_schema
        TABLE_NAME    table_name
        """
            + moreColumns
            + """
        GRANTOR       grantor
        GRANTEE       grantee
        PRIVILEGE     privilege_type
        IS_GRANTABLE  is_grantable
        """,
        "information_schema." + view);
  }
}
