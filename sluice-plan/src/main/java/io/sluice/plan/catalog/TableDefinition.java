package io.sluice.plan.catalog;

import java.util.List;
import java.util.function.UnaryOperator;

/// A table. Its id stands for its rows: a rename keeps it, while a table that is replaced, emptied
/// or rewritten gets a new one. No id is used twice.
public record TableDefinition(
    long id,
    String schema,
    String name,
    List<ColumnDefinition> columns,
    Distribution distribution,
    OnCommit onCommit)
    implements Relation, Definition {
  /// What the end of a transaction does. Only a temporary table may lose anything.
  public enum OnCommit {
    PRESERVE_ROWS,
    DELETE_ROWS,
    DROP
  }

  public TableDefinition {
    columns = List.copyOf(columns);
  }

  /// An ordinary table of the schema `public`.
  public TableDefinition(
      long id, String name, List<ColumnDefinition> columns, Distribution distribution) {
    this(id, Schemas.PUBLIC, name, columns, distribution, OnCommit.PRESERVE_ROWS);
  }

  @Override
  public String kind() {
    return "table";
  }

  @Override
  public TableDefinition withName(RelationName other) {
    return new TableDefinition(id, other.schema(), other.name(), columns, distribution, onCommit);
  }

  @Override
  public TableDefinition withColumns(List<ColumnDefinition> others) {
    return new TableDefinition(id, schema, name, others, distribution, onCommit);
  }

  /// The functions that its defaults call.
  @Override
  public List<ViewDefinition.Source> sources() {
    return columns.stream().flatMap(column -> column.defaultSources().stream()).toList();
  }

  @Override
  public TableDefinition mapSources(UnaryOperator<ViewDefinition.Source> mapper) {
    return withColumns(
        columns.stream()
            .map(
                c ->
                    c.withDefault(
                        c.defaultValue(), c.defaultSources().stream().map(mapper).toList()))
            .toList());
  }

  /// The same table under a new id, and so without its rows.
  public TableDefinition emptied(long newId) {
    return new TableDefinition(newId, schema, name, columns, distribution, onCommit);
  }
}
