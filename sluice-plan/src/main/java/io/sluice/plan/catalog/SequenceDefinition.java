package io.sluice.plan.catalog;

import io.sluice.data.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A sequence. How far it has come is no part of any snapshot: its [Counter] names that.
///
/// @param id stays for the sequence's life. It and the counter's come from [Catalog#newTableId].
/// @param owner the table, and the one column of it, with which it is dropped
public record SequenceDefinition(
    long id,
    String schema,
    String name,
    Rules rules,
    Counter counter,
    ViewDefinition.@Nullable Source owner)
    implements Definition {
  private static final List<ColumnDefinition> COLUMNS =
      List.of(
          new ColumnDefinition("last_value", SqlType.BIGINT, true),
          new ColumnDefinition("log_cnt", SqlType.BIGINT, true),
          new ColumnDefinition("is_called", SqlType.BOOLEAN, true));

  /// @param cache is only shown, since no connection keeps values of its own
  public record Rules(
      SqlType type, long start, long increment, long min, long max, long cache, boolean cycles) {}

  /// A restart makes a new one, so that a rollback finds the old one where it was.
  ///
  /// @param first the value that it gives first
  public record Counter(long id, long first) {}

  /// How far a counter has come.
  ///
  /// @param isCalled whether the value has been given out, or comes next
  public record Position(long value, boolean isCalled) {}

  @Override
  public List<ColumnDefinition> columns() {
    return COLUMNS;
  }

  @Override
  public String kind() {
    return "sequence";
  }

  @Override
  public SequenceDefinition withName(RelationName other) {
    return new SequenceDefinition(id, other.schema(), other.name(), rules, counter, owner);
  }

  /// Its columns are fixed.
  @Override
  public SequenceDefinition withColumns(List<ColumnDefinition> others) {
    return this;
  }

  public SequenceDefinition withRules(Rules other) {
    return new SequenceDefinition(id, schema, name, other, counter, owner);
  }

  public SequenceDefinition withCounter(Counter other) {
    return new SequenceDefinition(id, schema, name, rules, other, owner);
  }

  public SequenceDefinition withOwner(ViewDefinition.@Nullable Source other) {
    return new SequenceDefinition(id, schema, name, rules, counter, other);
  }

  public boolean isOwnedBy(RelationName table) {
    return owner != null && owner.current().equals(table);
  }

  @Override
  public List<ViewDefinition.Source> sources() {
    return owner == null ? List.of() : List.of(owner);
  }

  @Override
  public SequenceDefinition mapSources(UnaryOperator<ViewDefinition.Source> mapper) {
    return owner == null ? this : withOwner(mapper.apply(owner));
  }

  /// The name of its owner's column.
  public Optional<String> ownerColumn() {
    return Optional.ofNullable(owner).map(source -> source.columns().getFirst().current());
  }

  /// That of an identity column.
  public static SequenceDefinition ofIdentity(Catalog catalog, ColumnDefinition column) {
    return (SequenceDefinition)
        catalog.relation(column.defaultSources().getFirst().current()).orElseThrow();
  }

  /// Whether it is that of an identity column.
  public boolean isIdentity(Catalog catalog) {
    return sources().stream()
        .flatMap(source -> catalog.relation(source.current()).stream())
        .flatMap(table -> table.columns().stream())
        .anyMatch(
            column ->
                column.identity() != null
                    && column.defaultSources().getFirst().current().equals(fullName()));
  }
}
