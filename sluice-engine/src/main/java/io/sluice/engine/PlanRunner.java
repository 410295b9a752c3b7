package io.sluice.engine;

import io.sluice.engine.catalog.Change;
import io.sluice.engine.catalog.Snapshot;
import io.sluice.engine.key.Duplicate;
import io.sluice.engine.key.IndexScans;
import io.sluice.engine.key.UniqueKeys;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Roster;
import io.sluice.engine.node.RunningQuery;
import io.sluice.engine.settings.Settings;
import io.sluice.exec.query.ExecutionSettings;
import io.sluice.exec.query.ShippedResult;
import io.sluice.plan.DeepStack;
import io.sluice.plan.Ids;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.explain.Explanation;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.Planner;
import io.sluice.planner.Planning;
import io.sluice.planner.distribute.Shipper;
import io.sluice.storage.TableManifest;
import io.sluice.storage.TableRows;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/// Takes a bound plan through the planner to the cluster, and hands over what it writes.
final class PlanRunner {
  private static final long MAX_ROWS_ON_CALLER = 8192;

  private final Database database;
  private final StatementScope scope;
  private final Snapshot snapshot;
  private final Roster roster;
  private Settings settings;

  PlanRunner(Database database, StatementScope scope) {
    this.database = database;
    this.scope = scope;
    settings = scope.settings();
    snapshot = scope.snapshot();
    roster = scope.roster();
  }

  Result run(Statement.Run statement) {
    requireAllowed(statement);
    return run(
        statement,
        plan(statement.plan(), statement.hints()),
        scope.origins().fields(statement.plan()));
  }

  Result runOptimized(Statement.Run statement, List<Result.Field> fields) {
    requireAllowed(statement);
    return run(statement, place(statement.plan(), statement.hints()), fields);
  }

  /// Keeps the order of the rows, whatever the session asks of its own queries.
  Result runInOrder(Statement.Run statement) {
    settings = settings.with(Settings.PRESERVE_INSERTION_ORDER, true);
    return run(statement);
  }

  private Result run(Statement.Run statement, PlacedPlan plan, List<Result.Field> fields) {
    long rowsWritten = execute(plan, statement.edits(), false);
    String tagStart =
        statement.command().equals("INSERT") ? "INSERT 0 " : statement.command() + " ";
    if (plan.plan() instanceof Plan.Output) {
      StreamingResult result = new StreamingResult(scope, fields, tagStart);
      if (roster.shards().isElastic() || scope.guesses().areMade()) {
        result.fetchAhead();
      }
      return result;
    }
    return FinishedResult.of(tagStart + rowsWritten, rowsWritten);
  }

  /// Carries a table's rows over, in their order whatever the session asks of its own queries.
  void rewrite(Plan insert, List<CatalogEdit> edits) {
    settings = settings.with(Settings.PRESERVE_INSERTION_ORDER, true);
    var _ = execute(plan(insert, new Hints()), edits, false);
  }

  /// Starts a plan that copies rows in their order, with one task on each node.
  RunningQuery startAlone(PlacedPlan plan, TableManifest rows) {
    settings = settings.with(Settings.PRESERVE_INSERTION_ORDER, true).with(Settings.THREADS, 1L);
    return start(plan, false, _ -> rows);
  }

  /// As in PostgreSQL, a read-only transaction may still change the rows of temporary tables.
  void requireAllowed(Statement.Run statement) {
    if (!statement.edits().isEmpty()) {
      scope.requireWritable("CREATE TABLE AS");
    }
    if (Plans.preorder(statement.plan()).stream()
        .anyMatch(node -> node instanceof Plan.Write write && !write.table().isTemporary())) {
      scope.requireWritable(statement.command());
    }
  }

  PlacedPlan plan(Plan bound, Hints hints) {
    return place(optimize(bound, hints, scope.ids()), hints);
  }

  Plan optimize(Plan bound, Hints hints, Ids ids) {
    return Planner.optimize(bound, planning(hints, ids), scope::throwIfCancelled);
  }

  private Planning planning(Hints hints, Ids ids) {
    return new Planning(
        snapshot, scope.functions(), ids, settings.tuning(roster.nodeCount()), hints);
  }

  private PlacedPlan place(Plan optimized, Hints hints) {
    PlacedPlan placed =
        Shipper.place(
            optimized,
            planning(hints, scope.ids()),
            roster.shards(),
            database.cluster().nextRoundRobinNode(roster));
    scope.logged().planned(new Explanation(placed, roster.members(), null, null));
    return placed;
  }

  /// Starts the plan and, if it writes, waits until it has. Returns the count for the command tag.
  long execute(PlacedPlan plan, List<CatalogEdit> edits, boolean isProfiled) {
    RunningQuery query = start(plan, isProfiled, snapshot::manifest);
    if (!RunningQuery.changesData(plan.plan())) {
      return 0;
    }
    // The transaction owns the segments before it commits, so that only it frees them if that
    // fails.
    List<Runnable> placements = new ArrayList<>();
    long rowCount =
        query.commitTo(
            (writes, placeFiles) -> {
              if (!writes.isEmpty()) {
                requireUnique(plan, writes);
                scope.apply(new Change(edits, writes));
              }
              placements.add(placeFiles);
            });
    scope.complete(placements.getFirst());
    return rowCount;
  }

  private void requireUnique(PlacedPlan plan, List<RunningQuery.Write> writes) {
    UniqueKeys.Effort effort =
        new UniqueKeys.Effort(
            QueryResources.of(plan, roster, settings).threads(), scope::throwIfCancelled);
    Duplicate duplicate =
        new UniqueKeys(database.cluster()).findIn(writes, snapshot::manifest, effort).orElse(null);
    if (duplicate != null) {
      ZoneId zone = scope.clock().zone();
      throw snapshot.manifest(duplicate.table().id()).isPresent()
          ? duplicate.asViolation(zone)
          : duplicate.asFailedIndex(zone);
    }
  }

  private RunningQuery start(
      PlacedPlan plan, boolean isProfiled, Function<TableDefinition, TableManifest> manifests) {
    QueryResources resources = QueryResources.of(plan, roster, settings);
    Map<Integer, TableRows> scans = IndexScans.resolve(database.cluster(), roster, plan, manifests);
    boolean isSmall = isSmall(plan, isProfiled, scans.values());
    if (!isSmall) {
      scope.awaitMemory(resources.bufferBytes());
    }
    RunningQuery query = scope.own(database.cluster().newQuery(plan, roster));
    query.start(
        executionSettings(plan, resources, isProfiled, isSmall),
        new Message.TempSpace(
            settings.get(Settings.TEMP_DIRECTORY), settings.get(Settings.TEMP_FILE_LIMIT)),
        manifests,
        scans);
    return query;
  }

  private ExecutionSettings executionSettings(
      PlacedPlan plan, QueryResources resources, boolean isProfiled, boolean isSmall) {
    return new ExecutionSettings(
        resources.threads(),
        settings.tuning(roster.nodeCount()),
        plan.nodes(),
        settings.get(Settings.ENABLE_CTE_BATCH_SCAN),
        isProfiled,
        isSmall,
        resources.workMemBytes(),
        resources.budget(),
        resources.resultBudget(),
        scope.clock(),
        database.cluster().nextRoundRobinNode(roster),
        plan.claims());
  }

  /// Whether one node runs the plan, which reads few rows, cannot multiply them into many, and fits
  /// a caller's stack. Only a plan that looks rows up may join them.
  private boolean isSmall(PlacedPlan placed, boolean isProfiled, Collection<TableRows> scans) {
    Plan plan = placed.plan();
    if (placed.isOnOneNode() && !isProfiled) {
      plan = ShippedResult.gatherOf(plan).map(Plan.Stream::input).orElse(plan);
    } else if (placed.kind() != PlacedPlan.Kind.LOCAL) {
      return false;
    }
    DoubleStream.Builder sources = DoubleStream.builder();
    scans.forEach(
        each ->
            sources.add((double) each.scannedRowsOn(placed.nodes().getFirst(), roster.shards())));
    boolean joins = false;
    for (Plan node : Plans.preorder(plan)) {
      switch (node) {
        case Plan.Scan(TableDefinition _, _, _, _) -> {}
        case Plan.Series series -> sources.add((double) series.rowCount());
        case Plan.Values values -> sources.add(values.rows().size());
        case Plan.Join _ when !placed.lookups().isEmpty() -> joins = true;
        case Plan.Leaf _,
            Plan.Expand _,
            Plan.Join _,
            Plan.UnionAll _,
            Plan.Stream _,
            Plan.Export _ -> {
          return false;
        }
        default -> {}
      }
    }
    double rows =
        joins
            ? sources.build().reduce(1, (product, each) -> product * (each + 1))
            : sources.build().sum();
    return rows <= MAX_ROWS_ON_CALLER && !DeepStack.isInUse();
  }
}
