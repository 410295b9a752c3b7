package io.sluice.sql.system;

import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The rows of the system views on constraints and indexes.
final class ConstraintRows {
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

  static Stream<Map<String, Object>> indexes(SystemCatalog system) {
    return tables(system)
        .flatMap(table -> table.indexes().stream().map(index -> row(system, table, index)));
  }

  static Stream<Map<String, Object>> indexColumns(SystemCatalog system) {
    return tables(system)
        .flatMap(
            table ->
                table.indexes().stream()
                    .flatMap(
                        index ->
                            perColumn(row(system, table, index), table, index.ordinals())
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

  private static Stream<TableDefinition> tables(SystemCatalog system) {
    return system
        .inventory()
        .relations(TableDefinition.class)
        .map(each -> (TableDefinition) each.definition());
  }

  private static Stream<TableConstraint> entries(Catalog catalog) {
    return InformationSchema.visible(catalog, TableDefinition.class)
        .flatMap(table -> TableConstraint.of(table).stream());
  }

  private static Map<String, Object> row(Catalog catalog, TableConstraint entry) {
    Map<String, Object> row = InformationSchema.rowAbout(catalog, entry.table().fullName());
    row.putAll(
        Map.of(
            "constraint_catalog",
            catalog.database(),
            "constraint_schema",
            entry.table().schema(),
            "constraint_name",
            entry.name()));
    String clause = entry.clause();
    if (clause != null) {
      row.put("check_clause", clause);
    }
    return row;
  }

  private static Map<String, Object> row(SystemCatalog system, TableDefinition table, Index index) {
    String definition =
        DefinitionTexts.ofIndex(table, index, system.qualified(table.schema(), table.name()));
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
