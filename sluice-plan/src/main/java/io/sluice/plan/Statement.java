package io.sluice.plan;

import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement whose names and types are resolved.
public sealed interface Statement {
  /// A statement that runs a plan. Its root is an `Output`, an `Export` or an `Insert` that returns
  /// nothing, with any `With` below it.
  ///
  /// @param command the first word of its command tag: SELECT, INSERT or COPY
  /// @param creates for CREATE TABLE AS, the table that the plan fills
  record Run(String command, Plan plan, @Nullable CreateTable creates) implements Statement {}

  record CreateTable(TableDefinition table, IfExists ifExists) implements Statement {}

  record CreateView(ViewDefinition view, IfExists ifExists) implements Statement {}

  enum IfExists {
    FAIL,
    SKIP,
    REPLACE
  }

  record Drop(RelationKind kind, List<Name> names, boolean ifExists, boolean cascade)
      implements Statement {}

  enum RelationKind {
    TABLE,
    VIEW
  }

  /// SET, or RESET when there is no value.
  record Configure(Name setting, @Nullable String value) implements Statement {}

  record Show(Name setting) implements Statement {}

  /// No tables means all of them.
  record Analyze(List<TableDefinition> tables) implements Statement {}

  record Explain(Run statement, boolean analyze, boolean costs, ExplainFormat format)
      implements Statement {}

  enum ExplainFormat {
    TEXT,
    JSON
  }

  /// A name that the engine resolves, with its place for errors.
  record Name(String text, int offset) {}
}
