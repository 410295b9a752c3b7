package io.sluice.engine.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/// Lists functions, be they built in, in SQL or in Java.
interface FunctionMetaData extends CatalogMetaData {
  @Override
  default ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schema, @Nullable String function)
      throws SQLException {
    return list(
            """
            FUNCTION_CAT    current_database()
            FUNCTION_SCHEM  nspname
            FUNCTION_NAME   proname
            REMARKS
            FUNCTION_TYPE   CASE WHEN proretset THEN %d ELSE %d END::smallint
            SPECIFIC_NAME   specific_name
            """
                .formatted(functionReturnsTable, functionNoTable),
            functions())
        .inCatalog(catalog)
        .like("nspname", schema)
        .like("proname", function)
        .orderedBy("nspname, proname, specific_name");
  }

  @Override
  default ResultSet getFunctionColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String function,
      @Nullable String column)
      throws SQLException {
    // A result without a name has place 0. Those with names follow the parameters.
    String columns =
        """
        (SELECT *,
           CASE WHEN place = 0 THEN 'returnValue'
                ELSE coalesce(nullif(proargnames[place], ''), '$' || place) END AS column_name,
           CASE WHEN place = 0 THEN %d WHEN place <= pronargs THEN %d
                WHEN proretset THEN %d ELSE %d END AS column_type
         FROM (SELECT *, number::integer - (proallargtypes IS NULL)::integer AS place
               FROM %s, unnest(coalesce(proallargtypes, array_prepend(prorettype, proargtypes::oid[])))
                 WITH ORDINALITY AS columns (column_oid, number)) AS columns
        ) AS columns
        JOIN pg_catalog.pg_type ON pg_type.oid = column_oid
        LEFT JOIN %s ON type_name = typname
        """
            .formatted(
                functionReturn,
                functionColumnIn,
                functionColumnResult,
                functionColumnOut,
                functions(),
                TypeMetaData.jdbcTypes());
    return list(
            """
            FUNCTION_CAT       current_database()
            FUNCTION_SCHEM     nspname
            FUNCTION_NAME      proname
            COLUMN_NAME        column_name
            COLUMN_TYPE        column_type::smallint
            DATA_TYPE          coalesce(code, %d)
            TYPE_NAME          typname
            PRECISION          size
            LENGTH             nullif(typlen, -1)::integer
            SCALE              NULL::smallint
            RADIX              10::smallint
            NULLABLE           %d::smallint
            REMARKS
            CHAR_OCTET_LENGTH  NULL::integer
            ORDINAL_POSITION   CASE WHEN proretset AND place > pronargs THEN place - pronargs ELSE place END
            IS_NULLABLE        ''
            SPECIFIC_NAME      specific_name
            """
                .formatted(Types.OTHER, functionNullableUnknown),
            columns)
        .inCatalog(catalog)
        .like("nspname", schema)
        .like("proname", function)
        .like("column_name", column)
        .orderedBy("nspname, proname, specific_name, place");
  }

  private static String functions() {
    return """
        (SELECT nspname, proname, proname || '_' || pg_proc.oid AS specific_name, proretset, pronargs,
           prorettype, proargtypes, proallargtypes, proargnames
         FROM pg_catalog.pg_proc JOIN pg_catalog.pg_namespace ON pg_namespace.oid = pronamespace
         WHERE NOT pg_is_other_temp_schema(pronamespace)) AS functions
        """;
  }
}
