package io.sluice.sql.system;

import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Rights;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.Securable;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.type.TypeNames;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The views of `information_schema`. They show what the session's role has any right to.
public final class InformationSchema {
  private static final long MAX_TEXT_BYTES = 1 << 30;
  private static final long MAX_CHARACTER_BYTES = 4;
  private static final long DEFAULT_SECOND_DIGITS = 6;
  static final Map<String, SystemRelation> VIEWS = new LinkedHashMap<>();

  static {
    declare(
        "schemata",
        """
        catalog_name schema_name schema_owner default_character_set_catalog
        default_character_set_schema default_character_set_name sql_path
        """,
        InformationSchema::schemata);
    declare(
        "tables",
        """
        table_catalog table_schema table_name table_type self_referencing_column_name
        reference_generation user_defined_type_catalog user_defined_type_schema
        user_defined_type_name is_insertable_into is_typed commit_action
        """,
        catalog -> tablesAndViews(catalog).map(relation -> table(catalog, relation)));
    declareRows(
        "columns",
        """
        table_catalog table_schema table_name column_name #ordinal_position column_default
        is_nullable data_type #character_maximum_length #character_octet_length #numeric_precision
        #numeric_precision_radix #numeric_scale #datetime_precision interval_type
        #interval_precision character_set_catalog character_set_schema character_set_name
        collation_catalog collation_schema collation_name domain_catalog domain_schema domain_name
        udt_catalog udt_schema udt_name scope_catalog scope_schema scope_name #maximum_cardinality
        dtd_identifier is_self_referencing is_identity identity_generation identity_start
        identity_increment identity_maximum identity_minimum identity_cycle is_generated
        generation_expression is_updatable
        """,
        system ->
            tablesAndViews(system.catalog())
                .flatMap(
                    relation ->
                        IntStream.range(0, relation.columns().size())
                            .mapToObj(ordinal -> new ColumnRow(relation, ordinal)))
                .toList());
    declare(
        "views",
        """
        table_catalog table_schema table_name view_definition check_option is_updatable
        is_insertable_into is_trigger_updatable is_trigger_deletable is_trigger_insertable_into
        """,
        catalog -> views(catalog).map(view -> viewRow(catalog, view)));
    declare(
        "view_table_usage",
        "view_catalog view_schema view_name table_catalog table_schema table_name",
        catalog -> views(catalog).flatMap(view -> usage(catalog, view, false)));
    declare(
        "view_column_usage",
        "view_catalog view_schema view_name table_catalog table_schema table_name column_name",
        catalog -> views(catalog).flatMap(view -> usage(catalog, view, true)));
    declare("routines", RoutineRows.COLUMNS, RoutineRows::of);
    declare(
        "sequences",
        """
        sequence_catalog sequence_schema sequence_name data_type #numeric_precision
        #numeric_precision_radix #numeric_scale start_value minimum_value maximum_value increment
        cycle_option
        """,
        SequenceRows::sequences);
    String constraint = "constraint_catalog constraint_schema constraint_name ";
    String table = "table_catalog table_schema table_name ";
    declare(
        "table_constraints",
        constraint
            + table
            + "constraint_type is_deferrable initially_deferred enforced nulls_distinct",
        ConstraintRows::constraints);
    declare("check_constraints", constraint + "check_clause", ConstraintRows::checks);
    declare(
        "key_column_usage",
        constraint + table + "column_name #ordinal_position #position_in_unique_constraint",
        catalog -> ConstraintRows.columns(catalog, true));
    declare(
        "constraint_column_usage",
        table + "column_name " + constraint,
        catalog -> ConstraintRows.columns(catalog, false));
    declare(
        "table_privileges",
        "grantor grantee " + table + "privilege_type is_grantable with_hierarchy",
        catalog -> tablesAndViews(catalog).flatMap(each -> PrivilegeRows.ofTable(catalog, each)));
    declare(
        "column_privileges",
        "grantor grantee " + table + "column_name privilege_type is_grantable",
        catalog -> tablesAndViews(catalog).flatMap(each -> PrivilegeRows.ofColumns(catalog, each)));
  }

  private InformationSchema() {}

  /// @param rows each has only the columns that are not NULL
  private static void declare(
      String name, String columns, Function<Catalog, Stream<Map<String, Object>>> rows) {
    declareRows(name, columns, system -> rows.apply(system.catalog()).map(SystemRow::of).toList());
  }

  /// @param columns their names, with `#` before that of an integer
  private static void declareRows(
      String name, String columns, Function<SystemCatalog, List<? extends SystemRow>> rows) {
    long oid = Inventory.INFORMATION_SCHEMA + VIEWS.size() + 1;
    VIEWS.put(
        name,
        SystemRelation.of(
            oid,
            new RelationName(Schemas.INFORMATION, name),
            columns.replaceAll("#(\\w+)", "$1:int4"),
            rows));
  }

  static <T> Stream<T> visible(Catalog catalog, Class<T> kind) {
    return visible(catalog).filter(kind::isInstance).map(kind::cast);
  }

  private static Stream<Definition> tablesAndViews(Catalog catalog) {
    return visible(catalog).filter(each -> !(each instanceof SequenceDefinition));
  }

  public static Stream<Definition> visible(Catalog catalog) {
    Rights rights = catalog.rights();
    return Stream.concat(
            catalog.relations().stream(), SystemRelation.all().map(SystemRelation::definition))
        .filter(each -> rights.sees(each.fullName()))
        .filter(each -> !(each instanceof FunctionDefinition))
        .filter(each -> !each.isTemporary() || each.schema().equals(catalog.temporarySchema()))
        .sorted(Comparator.comparing(Definition::schema).thenComparing(Definition::name));
  }

  private static Stream<ViewDefinition> views(Catalog catalog) {
    return visible(catalog, ViewDefinition.class);
  }

  private static Stream<Map<String, Object>> schemata(Catalog catalog) {
    return Stream.concat(catalog.schemas().stream(), visible(catalog).map(Definition::schema))
        .distinct()
        .filter(schema -> catalog.rights().sees(new Securable.Schema(schema)))
        .sorted()
        .map(
            schema ->
                Map.of(
                    "catalog_name", catalog.database(),
                    "schema_name", schema,
                    "schema_owner", catalog.access().ownerName(new Securable.Schema(schema))));
  }

  static Map<String, Object> rowAbout(Catalog catalog, RelationName name) {
    return new HashMap<>(
        Map.of(
            "table_catalog", catalog.database(),
            "table_schema", name.schema(),
            "table_name", name.name()));
  }

  private static Map<String, Object> table(Catalog catalog, Definition relation) {
    boolean isTable = relation instanceof TableDefinition;
    Map<String, Object> row = rowAbout(catalog, relation.fullName());
    row.put(
        "table_type", relation.isTemporary() ? "LOCAL TEMPORARY" : isTable ? "BASE TABLE" : "VIEW");
    row.put("is_insertable_into", yesOrNo(isTable));
    row.put("is_typed", yesOrNo(false));
    return row;
  }

  private static Map<String, Object> viewRow(Catalog catalog, ViewDefinition view) {
    Map<String, Object> row = rowAbout(catalog, view.fullName());
    if (!view.query().isEmpty() && catalog.rights().owns(view.fullName())) {
      row.put("view_definition", view.query());
    }
    row.put("check_option", "NONE");
    List.of(
            "updatable",
            "insertable_into",
            "trigger_updatable",
            "trigger_deletable",
            "trigger_insertable_into")
        .forEach(ability -> row.put("is_" + ability, yesOrNo(false)));
    return row;
  }

  private static Stream<Map<String, Object>> usage(
      Catalog catalog, ViewDefinition view, boolean isByColumn) {
    Set<Map<String, Object>> rows = new LinkedHashSet<>();
    for (ViewDefinition.Source source : view.sources()) {
      if (source.current().isFunction()
          || catalog.relation(source.current()).orElse(null) instanceof SequenceDefinition) {
        continue;
      }
      Map<String, Object> row = rowAbout(catalog, source.current());
      row.put("view_catalog", catalog.database());
      row.put("view_schema", view.schema());
      row.put("view_name", view.name());
      for (ViewDefinition.SourceColumn column : source.columns()) {
        if (isByColumn) {
          row.put("column_name", column.current());
        }
        if (!isByColumn || column.isUsed()) {
          rows.add(Map.copyOf(row));
        }
      }
    }
    return rows.stream();
  }

  /// A row of `columns`, which has too many to work them all out.
  private record ColumnRow(Definition relation, int ordinal) implements SystemRow {
    @Override
    public @Nullable Object get(String name, SystemCatalog system) {
      ColumnDefinition column = relation.columns().get(ordinal);
      return switch (name) {
        case "table_catalog", "udt_catalog" -> system.catalog().database();
        case "table_schema" -> relation.schema();
        case "table_name" -> relation.name();
        case "column_name" -> column.name();
        case "ordinal_position" -> ordinal + 1;
        case "dtd_identifier" -> Integer.toString(ordinal + 1);
        case "column_default" ->
            AttributeRow.hasDefault(column) ? DefinitionTexts.ofDefault(system, column) : null;
        case "is_nullable" -> yesOrNo(!column.notNull());
        case "is_updatable" -> yesOrNo(relation instanceof TableDefinition);
        case "is_self_referencing" -> yesOrNo(false);
        case "is_identity" -> yesOrNo(column.identity() != null);
        case "is_generated" -> "NEVER";
        default -> {
          Map<String, Object> row = new HashMap<>(Map.of("identity_cycle", yesOrNo(false)));
          SequenceRows.describeIdentity(system.catalog(), column, row);
          describe(column.type(), row);
          yield row.get(name);
        }
      };
    }
  }

  static void describe(SqlType type, Map<String, Object> row) {
    SqlType element = type.element();
    row.put("data_type", element == null ? type.kind().sqlName() : "ARRAY");
    row.put("udt_schema", Schemas.SYSTEM);
    row.put("udt_name", element == null ? shortName(type) : "_" + shortName(element));
    long precision = type.precision();
    switch (type.kind()) {
      case SMALLINT -> describeNumber(Short.SIZE, 2, 0L, row);
      case INTEGER -> describeNumber(Integer.SIZE, 2, 0L, row);
      case BIGINT -> describeNumber(Long.SIZE, 2, 0L, row);
      case REAL -> describeNumber(Float.PRECISION, 2, null, row);
      case DOUBLE -> describeNumber(Double.PRECISION, 2, null, row);
      case NUMERIC ->
          describeNumber(precision, 10, precision == 0 ? null : Long.valueOf(type.scale()), row);
      case TEXT, VARCHAR, CHAR -> {
        row.put(
            "character_octet_length",
            precision == 0 ? MAX_TEXT_BYTES : precision * MAX_CHARACTER_BYTES);
        if (precision > 0) {
          row.put("character_maximum_length", precision);
        }
      }
      case DATE -> row.put("datetime_precision", 0L);
      case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
          row.put("datetime_precision", precision == 0 ? DEFAULT_SECOND_DIGITS : type.scale());
      default -> {}
    }
  }

  private static void describeNumber(
      long precision, long radix, @Nullable Long scale, Map<String, Object> row) {
    row.put("numeric_precision_radix", radix);
    if (precision > 0) {
      row.put("numeric_precision", precision);
    }
    if (scale != null) {
      row.put("numeric_scale", scale);
    }
  }

  private static String shortName(SqlType type) {
    return TypeNames.shortName(type.kind());
  }

  static String yesOrNo(boolean isSo) {
    return isSo ? "YES" : "NO";
  }
}
