package io.sluice.plan.catalog;

import java.util.List;

/// A view, whose query is bound afresh at each use.
///
/// @param columnNames one for each output of the query
/// @param dependencies the tables and views that the query names
public record ViewDefinition(
    String name, List<String> columnNames, String query, List<String> dependencies) {
  public ViewDefinition {
    columnNames = List.copyOf(columnNames);
    dependencies = List.copyOf(dependencies);
  }
}
