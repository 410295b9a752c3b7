package io.sluice.plan.catalog;

import java.util.List;
import java.util.function.UnaryOperator;

/// An index of a table, perhaps the one behind a constraint of the same name. No table, view,
/// sequence or other index of the table's schema has that name.
///
/// @param ordinals the columns of its key, each once
/// @param nullsAreDistinct whether a unique key may repeat when it holds a NULL
/// @param descending those of the ordinals that were declared `DESC`, which is only shown
/// @param included the ordinals of `INCLUDE`, which are only shown
public record Index(
    String name,
    List<Integer> ordinals,
    Kind kind,
    boolean nullsAreDistinct,
    List<Integer> descending,
    List<Integer> included) {
  public enum Kind {
    PRIMARY_KEY,
    UNIQUE_CONSTRAINT,
    UNIQUE,
    PLAIN
  }

  public Index {
    ordinals = List.copyOf(ordinals);
    descending = List.copyOf(descending);
    included = List.copyOf(included);
  }

  public Index(String name, List<Integer> ordinals, Kind kind, boolean nullsAreDistinct) {
    this(name, ordinals, kind, nullsAreDistinct, List.of(), List.of());
  }

  public boolean isUnique() {
    return kind != Kind.PLAIN;
  }

  public boolean isConstraint() {
    return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE_CONSTRAINT;
  }

  public boolean uses(int ordinal) {
    return ordinals.contains(ordinal) || included.contains(ordinal);
  }

  public Index withName(String other) {
    return new Index(other, ordinals, kind, nullsAreDistinct, descending, included);
  }

  public Index withKind(Kind other) {
    return new Index(name, ordinals, other, nullsAreDistinct, descending, included);
  }

  /// For a table whose columns have moved.
  public Index mapOrdinals(UnaryOperator<Integer> newOrdinal) {
    return new Index(
        name,
        ordinals.stream().map(newOrdinal).toList(),
        kind,
        nullsAreDistinct,
        descending.stream().map(newOrdinal).toList(),
        included.stream().map(newOrdinal).toList());
  }
}
