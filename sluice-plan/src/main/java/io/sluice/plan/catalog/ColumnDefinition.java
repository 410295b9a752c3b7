package io.sluice.plan.catalog;

import io.sluice.data.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column of a table or a file.
///
/// @param defaultValue the text of its `DEFAULT` expression, which is bound at each use
/// @param defaultSources the user functions that it calls
public record ColumnDefinition(
    String name,
    SqlType type,
    boolean notNull,
    @Nullable String defaultValue,
    List<ViewDefinition.Source> defaultSources) {
  public ColumnDefinition(String name, SqlType type, boolean notNull) {
    this(name, type, notNull, null, List.of());
  }

  public ColumnDefinition withName(String other) {
    return new ColumnDefinition(other, type, notNull, defaultValue, defaultSources);
  }

  public ColumnDefinition withType(SqlType other) {
    return new ColumnDefinition(name, other, notNull, defaultValue, defaultSources);
  }

  public ColumnDefinition withNotNull(boolean other) {
    return new ColumnDefinition(name, type, other, defaultValue, defaultSources);
  }

  public ColumnDefinition withDefault(@Nullable String other) {
    return withDefault(other, other == null ? List.of() : defaultSources);
  }

  public ColumnDefinition withDefault(@Nullable String other, List<ViewDefinition.Source> sources) {
    return new ColumnDefinition(name, type, notNull, other, sources);
  }
}
