package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.settings.Settings;
import io.sluice.plan.Column;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.TableManifest;
import java.util.List;
import java.util.stream.IntStream;

/// Rewrites the end of a table where it has many deleted rows or many small writes.
///
/// It runs before a statement that finds the database idle, and commits only if that still holds.
/// So it conflicts with no transaction, and rows keep their order.
final class Compaction {
  private Compaction() {}

  static void runIfDue(Database database, Settings settings, Cancellation cancellation) {
    for (long tableId : database.catalog().takeTablesToCompact()) {
      SessionState.Standing standing = new SessionState.Standing(settings, null);
      StatementScope scope = new StatementScope(database, standing, cancellation, _ -> {});
      try {
        scope.run(() -> compact(database, scope, tableId)).close();
      } catch (SluiceException failure) {
        // Without room for the copy the table stays as it is, and the statement may still run.
        if (failure.state() != SqlState.OUT_OF_MEMORY) {
          throw failure;
        }
      }
    }
  }

  private static Result compact(Database database, StatementScope scope, long tableId) {
    scope
        .snapshot()
        .manifest(tableId)
        .flatMap(TableManifest::wastefulEnd)
        .ifPresent(
            end ->
                new PlanRunner(database, scope).compact(copy(end.definition(), scope.ids()), end));
    return FinishedResult.of("", 0);
  }

  private static Plan copy(TableDefinition table, Ids ids) {
    List<Column> columns =
        table.columns().stream().map(each -> ids.newColumn(each.name(), each.type())).toList();
    List<Integer> ordinals = IntStream.range(0, columns.size()).boxed().toList();
    return new Plan.Insert(
        new Plan.Scan(table, table.name(), columns, ordinals), table, columns, false);
  }
}
