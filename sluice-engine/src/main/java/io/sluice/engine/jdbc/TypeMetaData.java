package io.sluice.engine.jdbc;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeOid;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Lists the types that a column can have.
interface TypeMetaData extends CatalogMetaData {
  @Override
  default ResultSet getTypeInfo() throws SQLException {
    return list(
            """
            TYPE_NAME           type_name
            DATA_TYPE           code
            PRECISION           CASE type_name WHEN 'numeric' THEN %1$d ELSE size END
            LITERAL_PREFIX      CASE WHEN typcategory NOT IN ('N', 'B') THEN '''' END
            LITERAL_SUFFIX      CASE WHEN typcategory NOT IN ('N', 'B') THEN '''' END
            CREATE_PARAMS       modifiers
            NULLABLE            %2$d::smallint
            CASE_SENSITIVE      typcategory = 'S'
            SEARCHABLE          CASE WHEN typcategory = 'S' THEN %3$d WHEN type_name ~ 'json$' THEN %4$d ELSE %5$d END::smallint
            UNSIGNED_ATTRIBUTE  typcategory <> 'N' OR type_name = 'oid'
            FIXED_PREC_SCALE    false
            AUTO_INCREMENT      type_name IN ('int2', 'int4', 'int8')
            LOCAL_TYPE_NAME     format_type(oid, NULL)
            MINIMUM_SCALE       0::smallint
            MAXIMUM_SCALE       CASE modifiers WHEN 'precision,scale' THEN %1$d WHEN 'scale' THEN 6 ELSE 0 END::smallint
            SQL_DATA_TYPE       NULL::integer
            SQL_DATETIME_SUB    NULL::integer
            NUM_PREC_RADIX      10
            """
                .formatted(
                    Numerics.MAX_PRECISION,
                    typeNullable,
                    typeSearchable,
                    typePredNone,
                    typePredBasic),
            """
            (SELECT *, CASE WHEN type_name = 'numeric' THEN 'precision,scale'
                            WHEN type_name IN ('varchar', 'bpchar') THEN 'length'
                            WHEN starts_with(type_name, 'time') THEN 'scale' END AS modifiers
             FROM pg_catalog.pg_type JOIN %s ON type_name = typname) AS types
            """
                .formatted(jdbcTypes()))
        .where("typtype = 'b' AND type_name !~ '^_?reg|^_char'")
        .orderedBy("code, modifiers IS NULL, typispreferred AND typcategory = 'S' DESC, type_name");
  }

  /// A relation with each type's `type_name`, JDBC `code` and `size`.
  static String jdbcTypes() {
    return TypeOid.ALL.stream()
        .filter(each -> each.arrayOid() != 0)
        .map(each -> SqlType.of(each.kind()))
        .flatMap(type -> Stream.of(type, SqlType.arrayOf(type)))
        .map(JdbcTypes::describe)
        .map(type -> "('%s', %s, %s)".formatted(type.name(), type.code(), type.precision()))
        .collect(Collectors.joining(", ", "(VALUES ", ") AS jdbc_types (type_name, code, size)"));
  }
}
