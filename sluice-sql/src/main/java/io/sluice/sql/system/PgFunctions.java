package io.sluice.sql.system;

import static io.sluice.data.type.TypeKind.BIGINT;
import static io.sluice.data.type.TypeKind.BOOLEAN;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.NAME;
import static io.sluice.data.type.TypeKind.NUMERIC;
import static io.sluice.data.type.TypeKind.OID;
import static io.sluice.data.type.TypeKind.REGCLASS;
import static io.sluice.data.type.TypeKind.TEXT;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Volatility;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Declares the functions that read the catalog or the session.
final class PgFunctions {
  private static final int UTF8 = 6;
  private static final List<String> SIZE_UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");

  static final Map<String, List<SystemFunction>> ALL = new LinkedHashMap<>();

  static {
    declareNames();
    declareDefinitions();
    declareSizes();
    declareSession();
    declareAbsent();
    PrivilegeFunctions.all().forEach(PgFunctions::add);
    ActivityViews.functions().forEach(PgFunctions::add);
  }

  private PgFunctions() {}

  private static void declareNames() {
    for (TypeKind kind : Stream.of(TypeKind.values()).filter(TypeKind::isObjectName).toList()) {
      SqlType type = SqlType.of(kind);
      declare(SystemFunction.castTo(kind), type, (_, in) -> in.number(0), OID);
      declare(
          SystemFunction.castTo(kind),
          type,
          (system, in) -> new ObjectNames(system).parse(kind, in.text(0)),
          TEXT);
      declare(
          "to_" + kind.sqlName(), type, (system, in) -> oidOrNull(system, kind, in.text(0)), TEXT);
    }
    add(
        SystemFunction.of(
                "format_type",
                List.of(OID, INTEGER),
                SqlType.TEXT,
                (_, in) ->
                    in.isNull(0)
                        ? null
                        : in.number(0) == 0
                            ? "-"
                            : Optional.ofNullable(TypeRow.ALL.get(in.number(0)))
                                .map(type -> type.format(in.isNull(1) ? null : in.number(1)))
                                .orElse("???"))
            .takingNulls());
    declare(
        "pg_table_is_visible",
        SqlType.BOOLEAN,
        (system, in) -> relation(system, in).map(system::isVisible).orElse(null),
        OID);
    declare(
        "pg_function_is_visible",
        SqlType.BOOLEAN,
        ofRoutine((system, routine) -> system.routines().isVisible(routine)),
        OID);
    declare(
        "pg_type_is_visible",
        SqlType.BOOLEAN,
        (_, in) -> TypeRow.ALL.containsKey(in.number(0)) ? true : null,
        OID);
    declare(
        "pg_get_userbyid",
        SqlType.NAME,
        (system, in) ->
            RoleRows.find(system.catalog(), in.number(0))
                .map(Role::name)
                .orElse("unknown (OID=" + in.number(0) + ")"),
        OID);
    declare(
        "pg_my_temp_schema",
        SqlType.OID,
        (system, _) ->
            system.inventory().schemas.getOrDefault(system.catalog().temporarySchema(), 0L));
    declare(
        "pg_is_other_temp_schema",
        SqlType.BOOLEAN,
        (system, in) ->
            system
                .inventory()
                .find(String.class, in.number(0))
                .filter(
                    schema ->
                        Schemas.isTemporary(schema)
                            && !schema.equals(system.catalog().temporarySchema()))
                .isPresent(),
        OID);
  }

  private static void declareDefinitions() {
    // The catalog holds an expression as its text.
    withPretty("pg_get_expr", (_, in) -> in.text(0), TEXT, OID);
    withPretty(
        "pg_get_constraintdef",
        (system, in) ->
            system
                .inventory()
                .find(ConstraintRow.class, in.number(0))
                .map(row -> DefinitionTexts.ofConstraint(row.constraint(), in.isTrue(1)))
                .orElse(null),
        OID);
    SystemFunction.Body index =
        (system, in) ->
            relation(system, in)
                .map(
                    row ->
                        DefinitionTexts.ofIndex(
                            system, row, in.isNull(1) ? 0 : in.number(1), in.isTrue(2)))
                .orElse(null);
    declare("pg_get_indexdef", SqlType.TEXT, index, OID);
    declare("pg_get_indexdef", SqlType.TEXT, index, OID, INTEGER, BOOLEAN);
    SystemFunction.Body view =
        (system, in) ->
            relation(system, in).map(row -> DefinitionTexts.ofView(row.definition())).orElse(null);
    withPretty("pg_get_viewdef", view, OID);
    withPretty("pg_get_viewdef", view, TEXT);
    declare("pg_get_viewdef", SqlType.TEXT, view, OID, INTEGER);
    declare(
        "pg_get_function_arguments",
        SqlType.TEXT,
        ofRoutine((_, routine) -> routine.arguments(true)),
        OID);
    declare(
        "pg_get_function_identity_arguments",
        SqlType.TEXT,
        ofRoutine((_, routine) -> routine.arguments(false)),
        OID);
    declare(
        "pg_get_function_result", SqlType.TEXT, ofRoutine((_, routine) -> routine.result()), OID);
    declare(
        "pg_get_function_sqlbody",
        SqlType.TEXT,
        ofRoutine((_, routine) -> routine.standardBody()),
        OID);
    declare(
        "pg_get_functiondef",
        SqlType.TEXT,
        ofRoutine((system, routine) -> routine.definition(system)),
        OID);
  }

  private static void declareSizes() {
    for (String name : List.of("pg_relation_size", "pg_table_size", "pg_total_relation_size")) {
      declare(
          name,
          SqlType.BIGINT,
          (system, in) ->
              relation(system, in)
                  .filter(row -> row.isReadable(system.catalog()))
                  .map(row -> row.bytes(system.catalog()))
                  .orElse(null),
          REGCLASS);
    }
    declare(
        "pg_indexes_size",
        SqlType.BIGINT,
        (system, in) -> relation(system, in).map(_ -> 0).orElse(null),
        REGCLASS);
    for (TypeKind kind : List.of(OID, NAME)) {
      declare(
          "pg_database_size",
          SqlType.BIGINT,
          (system, in) ->
              isTheDatabase(system, in, 0)
                  ? system.inventory().relations.stream()
                      .filter(row -> row.isReadable(system.catalog()))
                      .mapToLong(row -> row.bytes(system.catalog()))
                      .sum()
                  : null,
          kind);
    }
    for (TypeKind kind : List.of(BIGINT, NUMERIC)) {
      declare("pg_size_pretty", SqlType.TEXT, (_, in) -> prettySize(in.decimal(0)), kind);
    }
  }

  private static void declareSession() {
    SystemFunction.Body setting =
        (system, in) -> {
          Optional<String> value = system.catalog().setting(in.text(0));
          if (value.isEmpty() && !in.isTrue(1)) {
            throw new SluiceException(
                SqlState.UNDEFINED_OBJECT,
                "unrecognized configuration parameter \"%s\"".formatted(in.text(0)));
          }
          return value.orElse(null);
        };
    declare("current_setting", SqlType.TEXT, setting, TEXT);
    declare("current_setting", SqlType.TEXT, setting, TEXT, BOOLEAN);
    add(
        SystemFunction.of(
                "set_config",
                List.of(TEXT, TEXT, BOOLEAN),
                SqlType.TEXT,
                (system, in) -> {
                  if (in.isNull(0)) {
                    throw new SluiceException(
                        SqlState.NULL_VALUE_NOT_ALLOWED, "SET requires parameter name");
                  }
                  return system
                      .catalog()
                      .configure(in.text(0), in.isNull(1) ? null : in.text(1), in.isTrue(2));
                })
            .takingNulls()
            .as(FunctionKind.SCALAR, Volatility.VOLATILE));
    declare(
        "pg_encoding_to_char",
        SqlType.NAME,
        (_, in) -> in.number(0) == UTF8 ? "UTF8" : "",
        INTEGER);
    declare(
        "pg_char_to_encoding",
        SqlType.INTEGER,
        (_, in) -> in.text(0).matches("(?i)utf-?8|unicode") ? UTF8 : -1,
        NAME);
    declare("pg_client_encoding", SqlType.NAME, (_, _) -> "UTF8");
    declare("getdatabaseencoding", SqlType.NAME, (_, _) -> "UTF8");
    // A standby takes no clients.
    declare("pg_is_in_recovery", SqlType.BOOLEAN, (_, _) -> false);
  }

  /// Sluice has no comments, rules, triggers, partitions, extended statistics or publications.
  /// These give what PostgreSQL does when there is none.
  private static void declareAbsent() {
    SystemFunction.Body none = (_, _) -> null;
    declare("obj_description", SqlType.TEXT, none, OID);
    declare("obj_description", SqlType.TEXT, none, OID, NAME);
    declare("shobj_description", SqlType.TEXT, none, OID, NAME);
    declare("col_description", SqlType.TEXT, none, OID, INTEGER);
    withPretty("pg_get_ruledef", none, OID);
    withPretty("pg_get_triggerdef", none, OID);
    declare("pg_get_partkeydef", SqlType.TEXT, none, OID);
    declare("pg_get_statisticsobjdef_columns", SqlType.TEXT, none, OID);
    declare(
        "pg_relation_is_publishable",
        SqlType.BOOLEAN,
        (system, in) -> relation(system, in).map(_ -> false).orElse(null),
        REGCLASS);
    add(
        SystemFunction.of(
                "pg_partition_ancestors",
                List.of(REGCLASS),
                SqlType.of(REGCLASS),
                (_, _) -> List.of())
            .as(FunctionKind.SET, Volatility.STABLE));
  }

  /// For an argument that is an oid or a name. Any other name is an error.
  static boolean isTheDatabase(SystemCatalog system, SystemFunction.Given arguments, int index) {
    if (arguments.isText(index) && !arguments.text(index).equals(system.catalog().database())) {
      throw new SluiceException(
          SqlState.INVALID_CATALOG_NAME,
          "database \"%s\" does not exist".formatted(arguments.text(index)));
    }
    return arguments.isText(index) || arguments.number(index) == PgRelations.DATABASE;
  }

  private static Optional<ClassRow> relation(SystemCatalog system, SystemFunction.Given in) {
    return system
        .inventory()
        .find(
            ClassRow.class,
            in.isText(0) ? new ObjectNames(system).parse(REGCLASS, in.text(0)) : in.number(0));
  }

  private static SystemFunction.Body ofRoutine(
      BiFunction<SystemCatalog, ProcRow, @Nullable Object> answer) {
    return (system, in) ->
        system
            .routines()
            .find(in.number(0))
            .map(routine -> answer.apply(system, routine))
            .orElse(null);
  }

  private static @Nullable Long oidOrNull(SystemCatalog system, TypeKind kind, String name) {
    try {
      return new ObjectNames(system).parse(kind, name);
    } catch (SluiceException error) {
      if (error.state() == SqlState.SYNTAX_ERROR) {
        throw error;
      }
      return null;
    }
  }

  /// In the smallest unit that keeps the number below 10,240.
  private static String prettySize(BigDecimal bytes) {
    BigDecimal size = bytes;
    int unit = 0;
    while (size.abs().compareTo(BigDecimal.valueOf(10 << 10)) >= 0
        && unit + 1 < SIZE_UNITS.size()) {
      size = bytes.divide(BigDecimal.valueOf(1L << (10 * ++unit)), 0, RoundingMode.HALF_UP);
    }
    return size.toPlainString() + " " + SIZE_UNITS.get(unit);
  }

  /// A function that gives SQL, and may take one more argument for whether that is to be pretty.
  private static void withPretty(String name, SystemFunction.Body body, TypeKind... parameters) {
    declare(name, SqlType.TEXT, body, parameters);
    add(
        SystemFunction.of(
            name,
            Stream.concat(Stream.of(parameters), Stream.of(BOOLEAN)).toList(),
            SqlType.TEXT,
            body));
  }

  private static void declare(
      String name, SqlType result, SystemFunction.Body body, TypeKind... parameters) {
    add(SystemFunction.of(name, List.of(parameters), result, body));
  }

  private static void add(SystemFunction function) {
    ALL.computeIfAbsent(function.signature().id().name(), _ -> new ArrayList<>()).add(function);
  }
}
