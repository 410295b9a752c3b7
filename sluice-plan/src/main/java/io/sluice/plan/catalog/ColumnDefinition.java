package io.sluice.plan.catalog;

import io.sluice.data.type.SqlType;
import org.jspecify.annotations.Nullable;

/// A column of a table or a file.
///
/// @param defaultValue the text of its `DEFAULT` expression, which is bound at each use
public record ColumnDefinition(
    String name, SqlType type, boolean notNull, @Nullable String defaultValue) {
  public ColumnDefinition(String name, SqlType type, boolean notNull) {
    this(name, type, notNull, null);
  }

  public ColumnDefinition withName(String other) {
    return new ColumnDefinition(other, type, notNull, defaultValue);
  }

  public ColumnDefinition withType(SqlType other) {
    return new ColumnDefinition(name, other, notNull, defaultValue);
  }

  public ColumnDefinition withNotNull(boolean other) {
    return new ColumnDefinition(name, type, other, defaultValue);
  }

  public ColumnDefinition withDefault(@Nullable String other) {
    return new ColumnDefinition(name, type, notNull, other);
  }
}
