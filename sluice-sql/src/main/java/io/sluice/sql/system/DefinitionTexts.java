package io.sluice.sql.system;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Writes definitions as SQL. Expressions and queries stay as their author wrote them.
final class DefinitionTexts {
  private static final Pattern NEXT_VALUE =
      Pattern.compile("(?i)nextval\\('([^']|'')*+'(::regclass)?\\)");
  private static final Pattern QUOTED = Pattern.compile("'([^']|'')*+'");

  private DefinitionTexts() {}

  /// A default that only takes a sequence's next value is shown in PostgreSQL's form, which tools
  /// look for, and with the name that the sequence has now.
  static @Nullable String ofDefault(SystemCatalog system, ColumnDefinition column) {
    String text = column.defaultValue();
    List<ViewDefinition.Source> sources = column.defaultSources();
    if (text == null) {
      return null;
    }
    if (sources.size() != 1 || !NEXT_VALUE.matcher(text).matches()) {
      return typed(text, column.type());
    }
    return system
        .inventory()
        .relation(sources.getFirst().current())
        .map(
            sequence ->
                "nextval(%s::regclass)".formatted(Quoting.literal(system.shortestName(sequence))))
        .orElse(text);
  }

  /// As in PostgreSQL, a lone quoted literal shows the type that it is read as.
  static String typed(String expression, SqlType type) {
    return QUOTED.matcher(expression).matches()
        ? expression + "::" + TypeRow.of(type).format(-1L)
        : expression;
  }

  static @Nullable String ofView(Definition definition) {
    return definition instanceof ViewDefinition view && !view.query().isEmpty()
        ? " " + view.query() + ";"
        : null;
  }

  static String ofIndex(TableDefinition table, Index index, String tableName) {
    String keys =
        index.ordinals().stream()
            .map(each -> column(table, each) + (index.descending().contains(each) ? " DESC" : ""))
            .collect(Collectors.joining(", "));
    return "CREATE %sINDEX %s ON %s USING btree (%s)"
            .formatted(
                index.isUnique() ? "UNIQUE " : "", Quoting.name(index.name()), tableName, keys)
        + included(table, index)
        + nulls(index);
  }

  /// @param number that of the one column to name, or 0 for the whole definition
  static @Nullable String ofIndex(
      SystemCatalog system, ClassRow relation, long number, boolean isPretty) {
    Index index = relation.index();
    if (index == null) {
      return null;
    }
    if (number != 0) {
      return number < 0 || number > relation.columns().size()
          ? ""
          : Quoting.name(relation.columns().get((int) number - 1).name());
    }
    ClassRow table = system.inventory().find(ClassRow.class, relation.table()).orElseThrow();
    return ofIndex(
        (TableDefinition) table.definition(),
        index,
        isPretty ? system.shortestName(table) : system.qualified(table.schema(), table.name()));
  }

  static String ofConstraint(TableConstraint constraint, boolean isPretty) {
    TableDefinition table = constraint.table();
    Index key = constraint.index();
    if (key != null) {
      return (key.kind() == Index.Kind.PRIMARY_KEY ? "PRIMARY KEY" : "UNIQUE")
          + nulls(key)
          + " "
          + columns(table, key.ordinals())
          + included(table, key);
    }
    return constraint.check() == null
        ? "NOT NULL " + column(table, constraint.ordinals().getFirst())
        : (isPretty ? "CHECK %s" : "CHECK (%s)").formatted(constraint.clause());
  }

  private static String nulls(Index index) {
    return index.nullsAreDistinct() ? "" : " NULLS NOT DISTINCT";
  }

  private static String included(TableDefinition table, Index index) {
    return index.included().isEmpty() ? "" : " INCLUDE " + columns(table, index.included());
  }

  private static String columns(TableDefinition table, List<Integer> ordinals) {
    return ordinals.stream()
        .map(ordinal -> column(table, ordinal))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String column(TableDefinition table, int ordinal) {
    return Quoting.name(table.columns().get(ordinal).name());
  }
}
