package io.sluice.plan.catalog;

import java.util.List;

/// A table or view, as the catalog has it.
public sealed interface Definition permits TableDefinition, ViewDefinition {
  String schema();

  String name();

  List<ColumnDefinition> columns();

  /// `table` or `view`, for messages.
  String kind();

  Definition withName(RelationName other);

  Definition withColumns(List<ColumnDefinition> others);

  default RelationName fullName() {
    return new RelationName(schema(), name());
  }

  default List<String> columnNames() {
    return columns().stream().map(ColumnDefinition::name).toList();
  }

  default boolean isTemporary() {
    return Schemas.isTemporary(schema());
  }
}
