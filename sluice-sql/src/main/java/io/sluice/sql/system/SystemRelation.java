package io.sluice.sql.system;

import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// A view of `pg_catalog` or `information_schema`.
///
/// @param constants the columns that have one value in all rows, boxed
public record SystemRelation(
    long oid,
    ViewDefinition definition,
    Map<String, Object> constants,
    Function<SystemCatalog, List<? extends SystemRow>> rows) {

  /// @param columns words like `name`, `name:type` or `name:type=value`. The type has its name in
  ///   `pg_type`, and is `text` if none is given.
  static SystemRelation of(
      long oid,
      RelationName name,
      String columns,
      Function<SystemCatalog, List<? extends SystemRow>> rows) {
    List<ColumnDefinition> definitions = new ArrayList<>();
    Map<String, Object> constants = new HashMap<>();
    for (String column : columns.strip().split("\\s+", -1)) {
      String[] words = column.split("[:=]", -1);
      SqlType type = words.length == 1 ? SqlType.TEXT : TypeNames.ofCatalog(words[1]);
      definitions.add(new ColumnDefinition(words[0], type, false));
      if (words.length > 2) {
        constants.put(words[0], TextForm.of(type).parse(words[2]));
      }
    }
    return new SystemRelation(
        oid,
        new ViewDefinition(name.schema(), name.name(), definitions, "", List.of(), List.of()),
        constants,
        rows);
  }

  /// Every name in a statement is tried here first, so the declarations load only if it may fit.
  public static Optional<SystemRelation> named(RelationName name) {
    if (name.schema().equals(Schemas.INFORMATION)) {
      return Optional.ofNullable(InformationSchema.VIEWS.get(name.name()));
    }
    boolean mayFit =
        name.schema().equals(Schemas.SYSTEM)
            && (name.name().startsWith("pg_") || name.name().startsWith("sluice_"));
    return mayFit ? Optional.ofNullable(PgRelations.RELATIONS.get(name.name())) : Optional.empty();
  }

  /// One that `FROM` calls as a function without arguments.
  public static Optional<SystemRelation> ofFunction(String name) {
    return name.startsWith("pg_")
        ? Optional.ofNullable(PgRelations.FUNCTIONS.get(name))
        : Optional.empty();
  }

  static Stream<SystemRelation> all() {
    return Stream.concat(
        PgRelations.RELATIONS.values().stream(), InformationSchema.VIEWS.values().stream());
  }
}
