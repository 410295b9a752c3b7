package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// What a `FROM` item gives: a plan, and the names of its columns.
///
/// @param fields what `*` and unqualified names see
/// @param tables what qualified names see
record Rows(Plan plan, List<Field> fields, Map<String, List<Field>> tables) {
  /// Stands in `tables` for a name that tables of several schemas have.
  static final List<Field> AMBIGUOUS =
      List.of(new Field("", "", new Column(-1, "", SqlType.UNKNOWN)));

  /// The one row, without columns, of a query without `FROM`.
  static Rows single() {
    return new Rows(new Plan.Values(List.of(), List.of(List.of())), List.of(), Map.of());
  }

  /// @param table empty for a subquery without an alias
  static Rows named(Plan plan, String table, List<String> names, List<Column> columns) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      fields.add(new Field(table, names.get(i), columns.get(i)));
    }
    return new Rows(plan, fields, table.isEmpty() ? Map.of() : Map.of(table, fields));
  }

  /// Whether the table can also be named with its schema.
  boolean hasSchemaFor(String table) {
    return tables.keySet().stream().anyMatch(name -> name.endsWith("." + table));
  }

  List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  List<Column> columns() {
    return fields.stream().map(Field::column).toList();
  }

  /// Replaces the first names by aliases.
  static List<String> rename(List<String> names, List<Name> aliases, SqlState state, String owner) {
    if (aliases.size() > names.size()) {
      throw Errors.at(
          aliases.get(names.size()).offset(),
          state,
          "%s has %s columns available but %s columns specified",
          owner,
          names.size(),
          aliases.size());
    }
    List<String> renamed = new ArrayList<>(Name.texts(aliases));
    renamed.addAll(names.subList(aliases.size(), names.size()));
    return renamed;
  }
}
