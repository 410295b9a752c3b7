package io.sluice.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that changes a table, and with `RETURNING` gives rows.
public sealed interface Modification extends Query {
  Target target();

  List<Item> returning();

  List<WrittenHint> hints();

  /// The first word of its command tag.
  default String command() {
    return switch (this) {
      case Insert _ -> "INSERT";
      case Update _ -> "UPDATE";
      case Delete _ -> "DELETE";
      case Merge _ -> "MERGE";
    };
  }

  record Target(List<Name> table, @Nullable Name alias) {
    /// What the statement calls it.
    public String name() {
      return (alias == null ? table.getLast() : alias).text();
    }
  }

  /// @param source none for `DEFAULT VALUES`
  record Insert(
      Target target,
      List<Name> columns,
      Overriding overriding,
      @Nullable Query source,
      @Nullable OnConflict conflict,
      List<Item> returning,
      List<WrittenHint> hints,
      int offset)
      implements Modification {}

  /// @param key with `predicate`, describes the unique index that decides; empty if none is written
  /// @param assignments none for `DO NOTHING`
  record OnConflict(
      List<Expression> key,
      @Nullable Expression predicate,
      @Nullable Name constraint,
      List<Assignment> assignments,
      @Nullable Expression where,
      int offset) {}

  /// Whose value gives way in an identity column.
  enum Overriding {
    NOTHING,
    SYSTEM_VALUE,
    USER_VALUE
  }

  record Update(
      Target target,
      List<Assignment> assignments,
      List<FromItem> from,
      @Nullable Expression where,
      List<Item> returning,
      List<WrittenHint> hints,
      int offset)
      implements Modification {}

  /// @param isRow whether the columns are in parentheses, so that the value is a row or a subquery
  record Assignment(List<Name> columns, boolean isRow, Expression value) {}

  record Delete(
      Target target,
      List<FromItem> using,
      @Nullable Expression where,
      List<Item> returning,
      List<WrittenHint> hints,
      int offset)
      implements Modification {}

  record Merge(
      Target target,
      FromItem source,
      Expression on,
      List<When> clauses,
      List<Item> returning,
      List<WrittenHint> hints,
      int offset)
      implements Modification {}

  record When(Match match, @Nullable Expression condition, Action action, int offset) {}

  /// The sides of a `MERGE` that have the row.
  enum Match {
    BOTH,
    ONLY_SOURCE,
    ONLY_TARGET
  }

  sealed interface Action {}

  record Change(List<Assignment> assignments) implements Action {}

  record Remove() implements Action {}

  /// No values means `DEFAULT VALUES`.
  record Add(List<Name> columns, Overriding overriding, List<Expression> values)
      implements Action {}

  record Skip() implements Action {}
}
