package io.sluice.sql.bind;

import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The rows of the system views on constraints and indexes.
final class ConstraintRows {
  /// @param clause null for a key
  /// @param index null unless it is a key
  private record Entry(
      TableDefinition table,
      String name,
      List<Integer> ordinals,
      @Nullable String clause,
      @Nullable Index index) {}

  private ConstraintRows() {}

  static Stream<Map<String, Object>> constraints(Catalog catalog) {
    return entries(catalog)
        .map(
            entry -> {
              Map<String, Object> row = row(catalog, entry);
              Index index = entry.index();
              row.put(
                  "constraint_type",
                  index == null
                      ? "CHECK"
                      : index.kind() == Index.Kind.PRIMARY_KEY ? "PRIMARY KEY" : "UNIQUE");
              row.putAll(
                  Map.of("is_deferrable", "NO", "initially_deferred", "NO", "enforced", "YES"));
              if (index != null && index.kind() == Index.Kind.UNIQUE_CONSTRAINT) {
                row.put("nulls_distinct", InformationSchema.yesOrNo(index.nullsAreDistinct()));
              }
              return row;
            });
  }

  static Stream<Map<String, Object>> checks(Catalog catalog) {
    return entries(catalog)
        .filter(entry -> entry.index() == null)
        .map(entry -> row(catalog, entry));
  }

  static Stream<Map<String, Object>> columns(Catalog catalog, boolean onlyKeys) {
    return entries(catalog)
        .filter(entry -> !onlyKeys || entry.index() != null)
        .flatMap(entry -> perColumn(row(catalog, entry), entry.table(), entry.ordinals()));
  }

  static Stream<Map<String, Object>> indexes(Catalog catalog) {
    return tables(catalog)
        .flatMap(table -> table.indexes().stream().map(index -> row(table, index)));
  }

  static Stream<Map<String, Object>> indexColumns(Catalog catalog) {
    return tables(catalog)
        .flatMap(
            table ->
                table.indexes().stream()
                    .flatMap(
                        index ->
                            perColumn(row(table, index), table, index.ordinals())
                                .map(
                                    row -> {
                                      row.put(
                                          "is_descending",
                                          InformationSchema.yesOrNo(
                                              index
                                                  .descending()
                                                  .contains(
                                                      table
                                                          .columnNames()
                                                          .indexOf(row.get("column_name")))));
                                      return row;
                                    })));
  }

  private static Stream<TableDefinition> tables(Catalog catalog) {
    return InformationSchema.visible(catalog, TableDefinition.class);
  }

  private static Stream<Entry> entries(Catalog catalog) {
    return tables(catalog)
        .mapMulti(
            (table, entries) -> {
              table.indexes().stream()
                  .filter(Index::isConstraint)
                  .forEach(
                      index ->
                          entries.accept(
                              new Entry(table, index.name(), index.ordinals(), null, index)));
              table
                  .checks()
                  .forEach(
                      check ->
                          entries.accept(
                              new Entry(
                                  table,
                                  check.name(),
                                  check.ordinals().stream().distinct().toList(),
                                  "(" + check.condition(table.columnNames()) + ")",
                                  null)));
              for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
                ColumnDefinition column = table.columns().get(ordinal);
                if (column.notNullName() != null) {
                  entries.accept(
                      new Entry(
                          table,
                          column.notNullName(),
                          List.of(ordinal),
                          column.name() + " IS NOT NULL",
                          null));
                }
              }
            });
  }

  private static Map<String, Object> row(Catalog catalog, Entry entry) {
    Map<String, Object> row = InformationSchema.rowAbout(catalog, entry.table().fullName());
    row.putAll(
        Map.of(
            "constraint_catalog",
            catalog.database(),
            "constraint_schema",
            entry.table().schema(),
            "constraint_name",
            entry.name()));
    if (entry.clause() != null) {
      row.put("check_clause", entry.clause());
    }
    return row;
  }

  private static Map<String, Object> row(TableDefinition table, Index index) {
    IntFunction<String> name = ordinal -> Quoting.name(table.columns().get(ordinal).name());
    String definition =
        "CREATE %sINDEX %s ON %s.%s USING btree (%s)"
                .formatted(
                    index.isUnique() ? "UNIQUE " : "",
                    Quoting.name(index.name()),
                    table.isTemporary() ? Schemas.OWN_TEMPORARY : Quoting.name(table.schema()),
                    Quoting.name(table.name()),
                    index.ordinals().stream()
                        .map(
                            each ->
                                name.apply(each)
                                    + (index.descending().contains(each) ? " DESC" : ""))
                        .collect(Collectors.joining(", ")))
            + (index.included().isEmpty()
                ? ""
                : index.included().stream()
                    .map(name::apply)
                    .collect(Collectors.joining(", ", " INCLUDE (", ")")))
            + (index.nullsAreDistinct() ? "" : " NULLS NOT DISTINCT");
    return Map.of(
        "schemaname",
        table.schema(),
        "tablename",
        table.name(),
        "indexname",
        index.name(),
        "indexdef",
        definition,
        "is_unique",
        InformationSchema.yesOrNo(index.isUnique()));
  }

  private static Stream<Map<String, Object>> perColumn(
      Map<String, Object> shared, TableDefinition table, List<Integer> ordinals) {
    return IntStream.range(0, ordinals.size())
        .mapToObj(
            i -> {
              Map<String, Object> row = new HashMap<>(shared);
              row.put("column_name", table.columns().get(ordinals.get(i)).name());
              row.put("ordinal_position", i + 1L);
              return row;
            });
  }
}
