package io.sluice.plan.catalog;

import java.util.List;
import java.util.function.UnaryOperator;

/// A table, view, sequence or function, as the catalog has it.
public sealed interface Definition
    permits TableDefinition, ViewDefinition, SequenceDefinition, FunctionDefinition {
  String schema();

  String name();

  List<ColumnDefinition> columns();

  /// `table`, `view`, `sequence` or `function`, for messages.
  String kind();

  Definition withName(RelationName other);

  Definition withColumns(List<ColumnDefinition> others);

  /// What it depends on.
  List<ViewDefinition.Source> sources();

  Definition mapSources(UnaryOperator<ViewDefinition.Source> mapper);

  default boolean uses(RelationName relation, String column) {
    return sources().stream()
        .filter(source -> source.current().equals(relation))
        .flatMap(source -> source.columns().stream())
        .anyMatch(each -> each.isUsed() && each.current().equals(column));
  }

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
