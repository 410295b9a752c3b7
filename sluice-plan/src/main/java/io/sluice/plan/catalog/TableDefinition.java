package io.sluice.plan.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// A table. Its id stands for its rows: a rename keeps it, while a table that is replaced, emptied
/// or rewritten gets a new one. No id is used twice.
///
/// @param indexes in the order of their creation. Under one id they are only renamed or dropped.
public record TableDefinition(
    long id,
    String schema,
    String name,
    List<ColumnDefinition> columns,
    Distribution distribution,
    OnCommit onCommit,
    List<Index> indexes,
    List<Check> checks)
    implements Relation, Definition {
  /// What the end of a transaction does. Only a temporary table may lose anything.
  public enum OnCommit {
    PRESERVE_ROWS,
    DELETE_ROWS,
    DROP
  }

  public TableDefinition {
    columns = List.copyOf(columns);
    indexes = List.copyOf(indexes);
    checks = List.copyOf(checks);
  }

  /// A table without indexes and checks.
  public TableDefinition(
      long id,
      String schema,
      String name,
      List<ColumnDefinition> columns,
      Distribution distribution,
      OnCommit onCommit) {
    this(id, schema, name, columns, distribution, onCommit, List.of(), List.of());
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
    return new TableDefinition(
        id, other.schema(), other.name(), columns, distribution, onCommit, indexes, checks);
  }

  @Override
  public TableDefinition withColumns(List<ColumnDefinition> others) {
    return new TableDefinition(id, schema, name, others, distribution, onCommit, indexes, checks);
  }

  public TableDefinition withDistribution(Distribution other) {
    return new TableDefinition(id, schema, name, columns, other, onCommit, indexes, checks);
  }

  public TableDefinition withIndexes(List<Index> others) {
    return new TableDefinition(id, schema, name, columns, distribution, onCommit, others, checks);
  }

  public TableDefinition withChecks(List<Check> others) {
    return new TableDefinition(id, schema, name, columns, distribution, onCommit, indexes, others);
  }

  public Optional<Index> index(String indexName) {
    return indexes.stream().filter(index -> index.name().equals(indexName)).findFirst();
  }

  public Optional<Index> primaryKey() {
    return indexes.stream().filter(index -> index.kind() == Index.Kind.PRIMARY_KEY).findFirst();
  }

  /// The functions and sequences that its defaults and checks use.
  @Override
  public List<ViewDefinition.Source> sources() {
    return Stream.concat(
            columns.stream().map(ColumnDefinition::defaultSources),
            checks.stream().map(Check::sources))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public TableDefinition mapSources(UnaryOperator<ViewDefinition.Source> mapper) {
    return withColumns(
            columns.stream()
                .map(
                    c ->
                        c.withDefault(
                            c.defaultValue(), c.defaultSources().stream().map(mapper).toList()))
                .toList())
        .withChecks(checks.stream().map(check -> check.mapSources(mapper)).toList());
  }

  /// The same table under a new id, and so without its rows.
  public TableDefinition emptied(long newId) {
    return new TableDefinition(
        newId, schema, name, columns, distribution, onCommit, indexes, checks);
  }

  public SluiceException nullViolation(int ordinal) {
    return new SluiceException(
        SqlState.NOT_NULL_VIOLATION,
        "null value in column \"%s\" of relation \"%s\" violates not-null constraint"
            .formatted(columns.get(ordinal).name(), name));
  }

  /// Those of its keys, its checks and its `NOT NULL` columns.
  public List<String> constraintNames() {
    return Stream.of(
            indexes.stream().filter(Index::isConstraint).map(Index::name),
            checks.stream().map(Check::name),
            columns.stream().map(ColumnDefinition::notNullName).filter(Objects::nonNull))
        .<String>flatMap(names -> names)
        .toList();
  }

  /// Those of its constraints and its indexes.
  public List<String> partNames() {
    return Stream.concat(constraintNames().stream(), indexes.stream().map(Index::name))
        .distinct()
        .toList();
  }
}
