package io.sluice.plan.catalog;

import java.util.List;

/// A table. Its id is never reused, not even by a table that replaces it.
public record TableDefinition(
    long id, String name, List<ColumnDefinition> columns, Distribution distribution)
    implements Relation {
  public TableDefinition {
    columns = List.copyOf(columns);
  }
}
