package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Modification;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Checks the rights to the tables that one statement changes. `SELECT` is needed only if the
/// statement names one of their columns as a value.
final class WrittenTables {
  private final Catalog catalog;
  private final Map<Column, TableDefinition> unreadable = new HashMap<>();

  WrittenTables(Catalog catalog) {
    this.catalog = catalog;
  }

  void require(TableDefinition table, Privilege privilege, int offset) {
    Permissions.of(catalog).require(table, offset, privilege);
    if (!mayRead(table)) {
      catalog.hideKeys();
    }
  }

  void require(TableDefinition table, Modification statement) {
    int offset = statement.target().table().getFirst().offset();
    privilegesFor(statement).forEach(privilege -> require(table, privilege, offset));
  }

  /// From here on, these columns stand for the table's rows.
  void guard(TableDefinition table, List<Column> columns) {
    if (!mayRead(table)) {
      columns.forEach(column -> unreadable.put(column, table));
    }
  }

  void requireReadable(Column column, int offset) {
    TableDefinition table = unreadable.isEmpty() ? null : unreadable.get(column);
    if (table != null) {
      throw Permissions.denied(table, offset);
    }
  }

  private boolean mayRead(TableDefinition table) {
    return catalog.rights().has(Privilege.SELECT, table.fullName());
  }

  private static List<Privilege> privilegesFor(Modification statement) {
    return switch (statement) {
      case Modification.Insert insert -> privilegesFor(insert.conflict());
      case Modification.Update _ -> List.of(Privilege.UPDATE);
      case Modification.Delete _ -> List.of(Privilege.DELETE);
      case Modification.Merge merge ->
          merge.clauses().stream()
              .map(
                  when ->
                      switch (when.action()) {
                        case Modification.Add _ -> Privilege.INSERT;
                        case Modification.Change _ -> Privilege.UPDATE;
                        case Modification.Remove _ -> Privilege.DELETE;
                        case Modification.Skip _ -> Privilege.SELECT;
                      })
              .toList();
    };
  }

  /// To name a key is to read it.
  private static List<Privilege> privilegesFor(Modification.@Nullable OnConflict clause) {
    if (clause == null || (clause.key().isEmpty() && clause.constraint() == null)) {
      return List.of(Privilege.INSERT);
    }
    return clause.assignments().isEmpty()
        ? List.of(Privilege.INSERT, Privilege.SELECT)
        : List.of(Privilege.INSERT, Privilege.SELECT, Privilege.UPDATE);
  }
}
