package io.sluice.plan.catalog;

import io.sluice.data.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column of a table or a file.
///
/// @param defaultValue the text of its `DEFAULT` expression, which is bound at each use
/// @param defaultSources the user functions that it calls, and the sequences that it names
/// @param notNullName that of a table's `NOT NULL` constraint
/// @param identity if it has one, its default is the next value of a sequence that it owns
public record ColumnDefinition(
    String name,
    SqlType type,
    boolean notNull,
    @Nullable String defaultValue,
    List<ViewDefinition.Source> defaultSources,
    @Nullable String notNullName,
    @Nullable Identity identity) {
  public enum Identity {
    ALWAYS,
    BY_DEFAULT
  }

  public ColumnDefinition(String name, SqlType type, boolean notNull) {
    this(name, type, notNull, null, List.of(), null, null);
  }

  public ColumnDefinition withName(String other) {
    return new ColumnDefinition(
        other, type, notNull, defaultValue, defaultSources, notNullName, identity);
  }

  public ColumnDefinition withType(SqlType other) {
    return new ColumnDefinition(
        name, other, notNull, defaultValue, defaultSources, notNullName, identity);
  }

  /// @param constraint null if the column may hold NULL
  public ColumnDefinition withNotNull(@Nullable String constraint) {
    return new ColumnDefinition(
        name, type, constraint != null, defaultValue, defaultSources, constraint, identity);
  }

  public ColumnDefinition withDefault(@Nullable String other) {
    return withDefault(other, other == null ? List.of() : defaultSources);
  }

  public ColumnDefinition withDefault(@Nullable String other, List<ViewDefinition.Source> sources) {
    return new ColumnDefinition(name, type, notNull, other, sources, notNullName, identity);
  }

  public ColumnDefinition withIdentity(@Nullable Identity other) {
    return new ColumnDefinition(
        name, type, notNull, defaultValue, defaultSources, notNullName, other);
  }
}
