package io.sluice.plan;

import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.catalog.PreparedQuery;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.hint.Hints;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement whose names and types are resolved.
public sealed interface Statement {
  /// A statement that runs a plan. Its root is an `Output`, an `Export` or a `Write` that returns
  /// nothing, with any `With` below it.
  ///
  /// @param command the first word of its command tag
  /// @param edits for CREATE TABLE AS, those that make the table that the plan fills
  record Run(String command, Plan plan, List<CatalogEdit> edits, Hints hints) implements Statement {
    public Run(String command, Plan plan, List<CatalogEdit> edits) {
      this(command, plan, edits, new Hints());
    }
  }

  /// `COPY TO STDOUT`: the query's rows, as the lines of a file that has no path.
  ///
  /// @param layout null for the binary format
  record CopyOut(Run query, @Nullable FileTarget layout) implements Statement {}

  /// Changes the catalog.
  ///
  /// @param rewrite an `Insert` that carries rows over into a table that the edits make
  record Define(String commandTag, List<CatalogEdit> edits, @Nullable Plan rewrite)
      implements Statement {
    public Define(String commandTag, List<CatalogEdit> edits) {
      this(commandTag, edits, null);
    }
  }

  record Analyze(List<TableDefinition> tables) implements Statement {}

  record Vacuum(List<TableDefinition> tables, boolean isFull, boolean analyzes)
      implements Statement {}

  /// @param directory where the copy goes
  record Backup(String directory) implements Statement {}

  record Explain(
      Run statement,
      boolean analyze,
      boolean verbose,
      boolean costs,
      boolean timing,
      boolean summary,
      ExplainFormat format)
      implements Statement {
    public Explain of(Run other) {
      return new Explain(other, analyze, verbose, costs, timing, summary, format);
    }
  }

  enum ExplainFormat {
    TEXT,
    JSON,
    HTML
  }

  /// SET or RESET.
  ///
  /// @param isLocal whether it lasts only until the end of the transaction
  record Configure(String commandTag, List<Assignment> assignments, boolean isLocal)
      implements Statement {}

  /// No values means the setting's default.
  record Assignment(Name setting, List<String> values) {}

  record ResetAll() implements Statement {}

  record Show(Name setting) implements Statement {}

  /// @param modes as assignments to the settings that hold them
  record Begin(String commandTag, List<Assignment> modes) implements Statement {}

  /// COMMIT or ROLLBACK.
  ///
  /// @param chains whether a transaction of the same modes follows
  record End(boolean commits, boolean chains) implements Statement {}

  record Savepoint(Name name) implements Statement {}

  record Release(Name savepoint) implements Statement {}

  record RollBackTo(Name savepoint) implements Statement {}

  record Prepare(Name name, PreparedQuery query) implements Statement {}

  /// No name means all prepared statements.
  record Deallocate(@Nullable Name name) implements Statement {}

  /// Drops the session's temporary relations or, with `all`, makes it as good as new.
  record Discard(boolean all) implements Statement {}

  record DiscardSequences() implements Statement {}

  /// A name that the engine resolves, with its place for errors.
  record Name(String text, int offset) {}
}
