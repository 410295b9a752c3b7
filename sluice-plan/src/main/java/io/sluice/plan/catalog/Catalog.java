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

  /// The schemas of the session's path that exist, in order.
  default List<String> searchPath() {
    return List.of("public");
  }

  /// A setting as `SHOW` prints it. The name may be in any letter case.
  default Optional<String> setting(String name) {
    return Optional.empty();
  }

  default String user() {
    return "sluice";
  }

  default String database() {
    return "sluice";
  }
}
