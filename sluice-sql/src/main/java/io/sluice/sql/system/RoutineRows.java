package io.sluice.sql.system;

import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The rows of `information_schema.routines`, which has the user functions.
final class RoutineRows {
  static final String COLUMNS =
      """
      specific_catalog specific_schema specific_name routine_catalog routine_schema routine_name
      routine_type data_type type_udt_catalog type_udt_schema type_udt_name routine_body
      routine_definition external_name external_language parameter_style is_deterministic
      sql_data_access is_null_call schema_level_routine security_type
      """;

  private RoutineRows() {}

  static Stream<Map<String, Object>> of(Catalog catalog) {
    List<FunctionDefinition> functions = new ArrayList<>(catalog.javaFunctions());
    for (Definition each : catalog.relations()) {
      if (each instanceof FunctionDefinition function
          && (!each.isTemporary() || each.schema().equals(catalog.temporarySchema()))) {
        functions.add(function);
      }
    }
    return functions.stream()
        .sorted(
            Comparator.comparing(FunctionDefinition::schema)
                .thenComparing(function -> function.signature()))
        .map(function -> row(catalog, function));
  }

  private static Map<String, Object> row(Catalog catalog, FunctionDefinition function) {
    Map<String, Object> row = new HashMap<>();
    if (function.columns().size() == 1) {
      InformationSchema.describe(function.columns().getFirst().type(), row);
    }
    row.putIfAbsent("data_type", "record");
    row.put("type_udt_name", row.getOrDefault("udt_name", "record"));
    row.put("type_udt_schema", Schemas.SYSTEM);
    List.of("specific", "routine", "type_udt")
        .forEach(prefix -> row.put(prefix + "_catalog", catalog.database()));
    row.put("specific_schema", function.schema());
    row.put("specific_name", function.signature());
    row.put("routine_schema", function.schema());
    row.put("routine_name", function.name());
    row.put("routine_type", "FUNCTION");
    boolean isJava = function.form() == FunctionDefinition.Form.JAVA;
    row.put("routine_body", isJava ? "EXTERNAL" : "SQL");
    if (isJava) {
      row.put("external_name", function.name());
    } else if (catalog.rights().owns(function.fullName())) {
      row.put("routine_definition", function.body());
    }
    row.put("external_language", isJava ? "JAVA" : "SQL");
    row.put("parameter_style", "GENERAL");
    FunctionDefinition.Traits traits = function.traits();
    row.put(
        "is_deterministic", InformationSchema.yesOrNo(traits.volatility() == Volatility.IMMUTABLE));
    row.put("sql_data_access", "MODIFIES");
    row.put("is_null_call", InformationSchema.yesOrNo(traits.isStrict()));
    row.put("schema_level_routine", "YES");
    row.put("security_type", "INVOKER");
    return row;
  }
}
