package io.sluice.sql.system;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A row of `pg_proc`, and what the `pg_get_function` functions say of it.
///
/// @param kind as in `prokind`
record ProcRow(
    long oid,
    long namespace,
    FunctionDefinition function,
    String kind,
    long language,
    boolean isVariadic)
    implements SystemRow {
  static final long INTERNAL = 12;
  static final long JAVA = 13;
  static final long SQL = 14;

  static ProcRow ofUser(long oid, long namespace, FunctionDefinition function) {
    return new ProcRow(
        oid,
        namespace,
        function,
        "f",
        function.form() == FunctionDefinition.Form.JAVA ? JAVA : SQL,
        false);
  }

  @Override
  public @Nullable Object get(String column, SystemCatalog system) {
    List<FunctionDefinition.Parameter> inputs = function.parameters();
    List<ColumnDefinition> outputs = outputs();
    return switch (column) {
      case "oid" -> oid;
      case "proname" -> function.name();
      case "pronamespace" -> namespace;
      case "proowner" -> RoleRows.ownerOf(system.catalog(), function.fullName());
      case "prolang" -> language;
      case "prorows" -> function.returnsSet() ? 1000 : 0;
      case "provariadic" -> isVariadic ? TypeRow.of(inputs.getLast().type()).oid() : 0;
      case "prokind" -> kind;
      case "proisstrict" -> function.traits().isStrict();
      case "proretset" -> function.returnsSet();
      case "provolatile" ->
          function.traits().volatility().name().substring(0, 1).toLowerCase(Locale.ROOT);
      case "proparallel" -> function.traits().isShippable() ? "s" : "u";
      case "pronargs" -> inputs.size();
      case "pronargdefaults" -> inputs.stream().filter(each -> each.defaultValue() != null).count();
      case "prorettype" -> resultType().oid();
      case "proargtypes" -> oids(function.parameterTypes().stream());
      case "proallargtypes" ->
          outputs.isEmpty()
              ? null
              : oids(
                  Stream.concat(
                      function.parameterTypes().stream(),
                      outputs.stream().map(ColumnDefinition::type)));
      case "proargmodes" ->
          outputs.isEmpty()
              ? null
              : Stream.concat(
                      inputs.stream().map(_ -> "i"),
                      outputs.stream().map(_ -> function.returnsSet() ? "t" : "o"))
                  .toList();
      case "proargnames" -> {
        List<String> names =
            Stream.concat(
                    inputs.stream().map(FunctionDefinition.Parameter::name),
                    outputs.stream().map(ColumnDefinition::name))
                .toList();
        yield names.stream().allMatch(String::isEmpty) ? null : names;
      }
      case "prosrc" ->
          language != SQL
              ? function.name()
              : function.form() == FunctionDefinition.Form.QUOTED ? function.body() : "";
      case "prosqlbody" -> standardBody();
      default -> null;
    };
  }

  String arguments(boolean withDefaults) {
    List<String> all = new ArrayList<>();
    for (FunctionDefinition.Parameter each : function.parameters()) {
      String value = withDefaults ? each.defaultValue() : null;
      boolean repeats = isVariadic && all.size() + 1 == function.parameters().size();
      all.add(
          (repeats ? "VARIADIC " : "")
              + named(each.name(), each.type())
              + (value == null ? "" : " DEFAULT " + DefinitionTexts.typed(value, each.type())));
    }
    if (!function.returnsSet()) {
      outputs().forEach(each -> all.add("OUT " + named(each.name(), each.type())));
    }
    return String.join(", ", all);
  }

  String result() {
    if (function.returnsSet() && !outputs().isEmpty()) {
      return outputs().stream()
          .map(each -> named(each.name(), each.type()))
          .collect(Collectors.joining(", ", "TABLE(", ")"));
    }
    return (function.returnsSet() ? "SETOF " : "") + resultType().format(null);
  }

  @Nullable String standardBody() {
    return function.form() == FunctionDefinition.Form.STANDARD
        ? "BEGIN ATOMIC\n " + function.body() + ";\nEND"
        : null;
  }

  /// Null unless it is written in SQL.
  @Nullable String definition(SystemCatalog system) {
    if (language != SQL) {
      return null;
    }
    FunctionDefinition.Traits traits = function.traits();
    String options =
        (traits.volatility() == Volatility.VOLATILE ? "" : " " + traits.volatility())
            + (traits.isStrict() ? " STRICT" : "")
            + (traits.isShippable() ? "" : " NOT SHIPPABLE");
    String tag = "$function";
    while (function.body().contains(tag)) {
      tag += "x";
    }
    return "CREATE OR REPLACE FUNCTION %s(%s)\n RETURNS %s\n LANGUAGE sql\n%s%s\n"
        .formatted(
            system.qualified(function.schema(), function.name()),
            arguments(true),
            result(),
            options.isEmpty() ? "" : options + "\n",
            Objects.requireNonNullElse(
                standardBody(), "AS " + tag + "$" + function.body() + tag + "$"));
  }

  /// The columns of its result, if they have names.
  private List<ColumnDefinition> outputs() {
    return function.columns().getFirst().name().isEmpty() ? List.of() : function.columns();
  }

  private TypeRow resultType() {
    return TypeRow.of(
        function.columns().size() > 1
            ? SqlType.of(TypeKind.RECORD)
            : function.columns().getFirst().type());
  }

  private static String named(String name, SqlType type) {
    return (name.isEmpty() ? "" : Quoting.name(name) + " ") + TypeRow.of(type).format(null);
  }

  private static List<Long> oids(Stream<SqlType> types) {
    return types.map(type -> TypeRow.of(type).oid()).toList();
  }
}
