package io.sluice.sql.syntax;

import io.sluice.plan.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A whole statement as written.
public sealed interface Command {
  /// A query or an `INSERT`.
  record Run(Query query) implements Command {}

  record CreateTable(
      List<Name> name,
      List<ColumnSpec> columns,
      @Nullable Placement placement,
      Statement.IfExists ifExists)
      implements Command {}

  record ColumnSpec(
      Name name, TypeName type, boolean notNull, @Nullable DefaultValue defaultValue) {}

  /// @param text the expression's own text
  record DefaultValue(Expression value, String text) {}

  /// `DISTRIBUTE BY`. Neither replicated nor hashed means round robin.
  record Placement(boolean isReplicated, List<Name> hashKeys) {}

  record CreateTableAs(
      List<Name> name,
      List<Name> columns,
      Query query,
      boolean withData,
      @Nullable Placement placement,
      Statement.IfExists ifExists)
      implements Command {}

  /// @param text the query's own text
  record CreateView(
      List<Name> name, List<Name> columns, Query query, String text, Statement.IfExists ifExists)
      implements Command {}

  record Drop(
      Statement.RelationKind kind, List<List<Name>> names, boolean ifExists, boolean cascade)
      implements Command {}

  record CopyFrom(List<Name> table, List<Name> columns, Expression.Text path, List<Option> options)
      implements Command {}

  record CopyTo(Query query, Expression.Text path, List<Option> options) implements Command {}

  /// A string or number among the values counts as a quoted name.
  record Option(Name name, List<Name> values) {}

  /// `SET`, or `RESET` when there are no values.
  record Configure(Name setting, List<Name> values) implements Command {}

  record Show(Name setting) implements Command {}

  record Analyze(List<List<Name>> tables) implements Command {}

  /// @param offset where the explained statement starts
  record Explain(Command command, List<Option> options, int offset) implements Command {}
}
