package io.sluice.sql.system;

import io.sluice.plan.catalog.Check;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A key, a check or a `NOT NULL`.
///
/// @param check null unless it is one
/// @param index null unless it is a key
record TableConstraint(
    TableDefinition table,
    String name,
    List<Integer> ordinals,
    @Nullable Check check,
    @Nullable Index index) {
  static List<TableConstraint> of(TableDefinition table) {
    List<TableConstraint> all = new ArrayList<>();
    for (Index index : table.indexes()) {
      if (index.isConstraint()) {
        all.add(new TableConstraint(table, index.name(), index.ordinals(), null, index));
      }
    }
    for (Check check : table.checks()) {
      all.add(
          new TableConstraint(
              table, check.name(), check.ordinals().stream().distinct().toList(), check, null));
    }
    for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
      String name = table.columns().get(ordinal).notNullName();
      if (name != null) {
        all.add(new TableConstraint(table, name, List.of(ordinal), null, null));
      }
    }
    return all;
  }

  /// What must hold for each row. Null for a key.
  @Nullable String clause() {
    if (check != null) {
      return "(" + check.condition(table.columnNames()) + ")";
    }
    return index == null ? table.columns().get(ordinals.getFirst()).name() + " IS NOT NULL" : null;
  }
}
