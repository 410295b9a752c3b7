package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.catalog.Snapshot;
import io.sluice.engine.settings.Settings;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.planner.PlanTemplate;
import io.sluice.sql.Invocation;
import io.sluice.sql.Sql;
import io.sluice.sql.type.Slots;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A statement that is bound and optimized for any values of its parameters. Each run fills them in
/// and places the plan afresh, so it finds keys, nodes and segments by its own values and in its
/// own snapshot.
///
/// @param rowCounts of the tables whose size has shaped it, when it was made
/// @param idCount how many ids its columns have taken
record ReusablePlan(
    String command,
    PlanTemplate template,
    Slots slots,
    List<Result.Field> fields,
    List<Consumer<Catalog>> effects,
    Basis basis,
    Map<TableDefinition, Long> rowCounts,
    int idCount) {
  /// A table may grow or shrink by this factor, beyond a few rows.
  private static final int MAX_GROWTH = 2;

  private static final int FEW_ROWS = 64;

  /// All that binding and optimizing depend on, but for estimates. Definitions and rights are
  /// immutable, so they compare by identity.
  static final class Basis {
    private final Object definitions;
    private final Access access;
    private final Settings settings;
    private final long epoch;
    private final int nodeCount;

    Basis(Database database, StatementScope scope, Catalog catalog) {
      definitions = scope.snapshot().definitionsIdentity();
      access = catalog.access();
      settings = scope.settings();
      epoch = database.planEpoch();
      nodeCount = scope.roster().nodeCount();
    }

    boolean isSameAs(Basis other) {
      return definitions == other.definitions
          && access == other.access
          && epoch == other.epoch
          && nodeCount == other.nodeCount
          && settings.hasSameValuesAs(other.settings);
    }
  }

  /// Null unless the given values turn it into the very plan that they would have had by
  /// themselves, and no others would have had other estimates.
  static @Nullable ReusablePlan of(
      Invocation invocation, Database database, StatementScope scope, Catalog session) {
    long epoch = database.planEpoch();
    FunctionCatalog functions = scope.functions();
    WatchedCatalog watched = new WatchedCatalog(session);
    Slots slots = new Slots(invocation.parameters(), functions);
    Ids ids = new Ids();
    if (!(Sql.bind(invocation, slots, watched.catalog(), watched.files(), functions, ids)
            instanceof Statement.Run run)
        || watched.hasRefused()
        || !run.edits().isEmpty()
        || !run.hints().isEmpty()
        || !run.hints().unused().isEmpty()) {
      return null;
    }
    PlanRunner runner = new PlanRunner(database, scope);
    PlanTemplate template = new PlanTemplate(runner.optimize(run.plan(), run.hints(), ids));
    Plan filled = template.fill(requireNonNull(slots.values(invocation.parameters())), functions);
    if (!invocation.parameters().isEmpty()
        && !(template.suitsAllValues()
            && filled.equals(ownPlan(invocation, runner, session, functions)))) {
      return null;
    }
    Map<TableDefinition, Long> rowCounts = new HashMap<>();
    for (Plan node : template.dependsOnEstimates() ? Plans.preorder(filled) : List.<Plan>of()) {
      if (node instanceof Plan.Scan(TableDefinition table, _, _, _)) {
        rowCounts.put(table, scope.snapshot().rowCount(table));
      }
    }
    Basis basis = new Basis(database, scope, session);
    // A Java function may have been replaced meanwhile.
    return basis.epoch != epoch
        ? null
        : new ReusablePlan(
            run.command(),
            template,
            slots,
            watched.origins().fields(run.plan()),
            watched.effects(),
            basis,
            rowCounts,
            ids.count());
  }

  /// Null if it is out of date, or does not fit the values. It has then had no effect.
  @Nullable Result run(
      List<Expr.Literal> parameters, Database database, StatementScope scope, Catalog session) {
    if (!basis.isSameAs(new Basis(database, scope, session)) || hasOutgrown(scope.snapshot())) {
      return null;
    }
    List<Expr.Literal> values = slots.values(parameters);
    if (values == null) {
      return null;
    }
    effects.forEach(effect -> effect.accept(session));
    scope.ids().skip(idCount);
    return new PlanRunner(database, scope)
        .runOptimized(
            new Statement.Run(
                command, template.fill(values, scope.functions()), List.of(), scope.ids().hints()),
            fields);
  }

  private boolean hasOutgrown(Snapshot snapshot) {
    for (Map.Entry<TableDefinition, Long> then : rowCounts.entrySet()) {
      long now = snapshot.rowCount(then.getKey());
      if (Math.max(now, then.getValue()) > MAX_GROWTH * Math.min(now, then.getValue()) + FEW_ROWS) {
        return true;
      }
    }
    return false;
  }

  private static Plan ownPlan(
      Invocation invocation, PlanRunner runner, Catalog session, FunctionCatalog functions) {
    WatchedCatalog watched = new WatchedCatalog(session);
    Ids ids = new Ids();
    Statement.Run run =
        (Statement.Run)
            Sql.bind(invocation, null, watched.catalog(), watched.files(), functions, ids);
    return runner.optimize(run.plan(), run.hints(), ids);
  }
}
