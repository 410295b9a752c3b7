package io.sluice.engine.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;

/// The kinds of object that Sluice lacks. Their lists have JDBC's columns and no rows.
interface AbsentMetaData extends CatalogMetaData {
  @Override
  default ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return none(
        """
        PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
        FKCOLUMN_NAME KEY_SEQ:int2 UPDATE_RULE:int2 DELETE_RULE:int2 FK_NAME PK_NAME DEFERRABILITY:int2
        """);
  }

  @Override
  default ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return getImportedKeys(catalog, schema, table);
  }

  @Override
  default ResultSet getCrossReference(
      String parentCatalog,
      String parentSchema,
      String parent,
      String catalog,
      String schema,
      String table)
      throws SQLException {
    return getImportedKeys(catalog, schema, table);
  }

  @Override
  default ResultSet getProcedures(String catalog, String schema, String name) throws SQLException {
    return none(
        """
        PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS
        PROCEDURE_TYPE:int2 SPECIFIC_NAME
        """);
  }

  @Override
  default ResultSet getProcedureColumns(String catalog, String schema, String name, String column)
      throws SQLException {
    return none(
        """
        PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE:int2 DATA_TYPE:int4
        TYPE_NAME PRECISION:int4 LENGTH:int4 SCALE:int2 RADIX:int2 NULLABLE:int2 REMARKS COLUMN_DEF
        SQL_DATA_TYPE:int4 SQL_DATETIME_SUB:int4 CHAR_OCTET_LENGTH:int4 ORDINAL_POSITION:int4
        IS_NULLABLE SPECIFIC_NAME
        """);
  }

  @Override
  default ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    return none(
        """
        SCOPE:int2 COLUMN_NAME DATA_TYPE:int4 TYPE_NAME COLUMN_SIZE:int4 BUFFER_LENGTH:int4
        DECIMAL_DIGITS:int2 PSEUDO_COLUMN:int2
        """);
  }

  @Override
  default ResultSet getPseudoColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    return none(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int4 COLUMN_SIZE:int4 DECIMAL_DIGITS:int4
        NUM_PREC_RADIX:int4 COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH:int4 IS_NULLABLE
        """);
  }

  @Override
  default ResultSet getUDTs(String catalog, String schema, String name, int[] types)
      throws SQLException {
    return none("TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE:int4 REMARKS BASE_TYPE:int2");
  }

  @Override
  default ResultSet getAttributes(String catalog, String schema, String type, String name)
      throws SQLException {
    return none(
        """
        TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE:int4 ATTR_TYPE_NAME ATTR_SIZE:int4
        DECIMAL_DIGITS:int4 NUM_PREC_RADIX:int4 NULLABLE:int4 REMARKS ATTR_DEF SQL_DATA_TYPE:int4
        SQL_DATETIME_SUB:int4 CHAR_OCTET_LENGTH:int4 ORDINAL_POSITION:int4 IS_NULLABLE SCOPE_CATALOG
        SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:int2
        """);
  }

  @Override
  default ResultSet getSuperTypes(String catalog, String schema, String type) throws SQLException {
    return none("TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME");
  }

  @Override
  default ResultSet getSuperTables(String catalog, String schema, String table)
      throws SQLException {
    return none("TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME");
  }

  /// @param labels each with its type after a colon, unless it is text
  private ResultSet none(String labels) throws SQLException {
    return list(labels.strip().replaceAll("\\s", "\n").replace(":", " NULL::"), "(SELECT 1) AS one")
        .where("false")
        .orderedBy("1");
  }
}
