package io.sluice.sql.bind;

import io.sluice.plan.Column;

/// A column under the name by which a scope knows it.
///
/// @param table the name of its table, for messages; empty if it has none
record Field(String table, String name, Column column) {
  @Override
  public String toString() {
    return table.isEmpty() ? name : table + "." + name;
  }
}
