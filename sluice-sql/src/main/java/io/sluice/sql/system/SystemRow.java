package io.sluice.sql.system;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A row of a system relation, which computes a value only when it is asked for it.
@FunctionalInterface
public interface SystemRow {
  /// Anything that [SystemCatalog#box] takes. It is not asked for a column that is declared with a
  /// value.
  @Nullable Object get(String column, SystemCatalog system);

  /// @param values those that are not NULL
  static SystemRow of(Map<String, ?> values) {
    return (column, _) -> values.get(column);
  }
}
