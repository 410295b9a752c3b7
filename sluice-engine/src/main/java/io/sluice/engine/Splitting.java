package io.sluice.engine;

import io.sluice.engine.catalog.Pin;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.directory.Directory;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;

/// Writes hashed tables again, so that each of their segments lies in one shard. It checks no
/// constraint, since the rows are in the tables already.
public final class Splitting {
  private Splitting() {}

  /// See [io.sluice.engine.directory.Resharding.Splitter].
  public static Version run(Directory staged, List<TableDefinition> tables) {
    try (Database database = new Database(staged, (direct, _) -> direct)) {
      for (TableDefinition table : tables) {
        StatementScope scope =
            new StatementScope(
                database,
                new SessionState.Standing(database.defaults(), null),
                new Cancellation(),
                _ -> {});
        scope.run(() -> split(database, scope, table)).close();
      }
      try (Pin pin = database.catalog().pin()) {
        return pin.version();
      }
    }
  }

  private static Result split(Database database, StatementScope scope, TableDefinition table) {
    TableDefinition before = scope.snapshot().manifest(table.id()).orElseThrow().definition();
    TableDefinition after = table.emptied(database.catalog().newTableId());
    Plan rows = StretchCopier.scanOf(before, scope.ids());
    new PlanRunner(database, scope)
        .rewrite(
            new Plan.Insert(rows, after, rows.output(), false), CatalogEdit.replace(before, after));
    return FinishedResult.of("", 0);
  }
}
