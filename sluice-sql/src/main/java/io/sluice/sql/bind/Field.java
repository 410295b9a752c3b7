package io.sluice.sql.bind;

import io.sluice.plan.Column;

/// A column under the name by which a scope knows it.
///
/// @param table the name of its table, for messages; empty if it has none
/// @param isWholeTable whether the table's name also stands for it, as for a function's one column
record Field(String table, String name, Column column, boolean isWholeTable) {
  Field(String table, String name, Column column) {
    this(table, name, column, false);
  }

  @Override
  public String toString() {
    return table.isEmpty() ? name : table + "." + name;
  }
}
