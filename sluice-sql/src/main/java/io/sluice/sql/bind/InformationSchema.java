package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The views of `information_schema`, and those on indexes. Each use becomes a list of values, made
/// from the statement's own snapshot.
final class InformationSchema {
  /// A row has only the columns that are not NULL.
  private record View(
      ViewDefinition definition, Function<Catalog, Stream<Map<String, Object>>> rows) {}

  private static final long MAX_TEXT_BYTES = 1 << 30;
  private static final long MAX_CHARACTER_BYTES = 4;
  private static final long DEFAULT_SECOND_DIGITS = 6;
  private static final Map<RelationName, View> VIEWS = new HashMap<>();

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
    declare(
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
        catalog -> tablesAndViews(catalog).flatMap(relation -> columns(catalog, relation)));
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
        new RelationName(Schemas.SYSTEM, "pg_indexes"),
        "schemaname tablename indexname tablespace indexdef",
        ConstraintRows::indexes);
    declare(
        new RelationName(Schemas.SYSTEM, "sluice_index_columns"),
        "schemaname tablename indexname is_unique #ordinal_position column_name is_descending",
        ConstraintRows::indexColumns);
  }

  private InformationSchema() {}

  static Optional<Definition> view(RelationName name) {
    return Optional.ofNullable(VIEWS.get(name)).map(View::definition);
  }

  static Plan read(ViewDefinition view, Context context, int offset) {
    List<Column> output =
        view.columns().stream().map(c -> context.ids.newColumn(c.name(), c.type())).toList();
    List<List<Expr>> rows =
        requireNonNull(VIEWS.get(view.fullName()))
            .rows()
            .apply(context.catalog)
            .map(
                row ->
                    output.stream()
                        .<Expr>map(c -> new Expr.Literal(c.type(), row.get(c.name())))
                        .toList())
            .toList();
    context.grow(rows.size(), offset);
    return Intrinsics.systemView(view.schema() + "." + view.name(), output, rows);
  }

  private static void declare(
      String name, String columns, Function<Catalog, Stream<Map<String, Object>>> rows) {
    declare(new RelationName(Schemas.INFORMATION, name), columns, rows);
  }

  /// @param columns their names, with `#` before that of an integer
  private static void declare(
      RelationName name, String columns, Function<Catalog, Stream<Map<String, Object>>> rows) {
    List<ColumnDefinition> definitions = new ArrayList<>();
    for (String column : columns.strip().split("\\s+", -1)) {
      SqlType type = column.startsWith("#") ? SqlType.INTEGER : SqlType.TEXT;
      definitions.add(new ColumnDefinition(column.replace("#", ""), type, false));
    }
    ViewDefinition view =
        new ViewDefinition(name.schema(), name.name(), definitions, "", List.of(), List.of());
    VIEWS.put(name, new View(view, rows));
  }

  static <T> Stream<T> visible(Catalog catalog, Class<T> kind) {
    return visible(catalog).filter(kind::isInstance).map(kind::cast);
  }

  private static Stream<Definition> tablesAndViews(Catalog catalog) {
    return visible(catalog).filter(each -> !(each instanceof SequenceDefinition));
  }

  static Stream<Definition> visible(Catalog catalog) {
    return Stream.concat(
            catalog.relations().stream(), VIEWS.values().stream().map(View::definition))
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
        .sorted()
        .map(
            schema ->
                Map.of(
                    "catalog_name", catalog.database(),
                    "schema_name", schema,
                    "schema_owner", catalog.user()));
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
    if (!view.query().isEmpty()) {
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

  private static Stream<Map<String, Object>> columns(Catalog catalog, Definition relation) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (ColumnDefinition column : relation.columns()) {
      Map<String, Object> row = rowAbout(catalog, relation.fullName());
      long position = rows.size() + 1L;
      row.put("column_name", column.name());
      row.put("ordinal_position", position);
      row.put("dtd_identifier", Long.toString(position));

      row.put("is_nullable", yesOrNo(!column.notNull()));
      row.put("is_updatable", yesOrNo(relation instanceof TableDefinition));
      List.of("is_self_referencing", "is_identity", "identity_cycle")
          .forEach(name -> row.put(name, yesOrNo(false)));
      SequenceRows.describeDefault(catalog, column, row);
      row.put("is_generated", "NEVER");
      row.put("udt_catalog", catalog.database());
      describe(column.type(), row);
      rows.add(row);
    }
    return rows.stream();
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
