package io.sluice.plan.catalog;

import java.util.List;
import java.util.Optional;

/// The tables and views of one snapshot.
public interface Catalog {
  Optional<TableDefinition> table(String name);

  Optional<ViewDefinition> view(String name);

  /// Every table and view, for suggesting the nearest name.
  List<String> relationNames();

  long newTableId();
}
