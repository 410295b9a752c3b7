package io.sluice.engine;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.ShardMap;
import io.sluice.engine.node.Roster;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.Rewrite;
import io.sluice.storage.Stretch;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Copies the live rows of a stretch of a table into new segments, in their order. It checks no
/// constraint, since the rows are in the table already.
final class StretchCopier {
  private final Database database;
  private final StatementScope scope;

  StretchCopier(Database database, StatementScope scope) {
    this.database = database;
    this.scope = scope;
  }

  static Plan scanOf(TableDefinition table, Ids ids) {
    List<Column> columns =
        table.columns().stream().map(each -> ids.newColumn(each.name(), each.type())).toList();
    return new Plan.Scan(
        table, table.name(), columns, IntStream.range(0, columns.size()).boxed().toList());
  }

  /// @param taker owns the new segments unless it throws
  void copy(TableManifest manifest, Stretch stretch, Consumer<Rewrite> taker) {
    TableManifest excerpt = manifest.excerpt(stretch);
    try {
      var _ =
          new PlanRunner(database, scope)
              .startAlone(plan(manifest, stretch), excerpt)
              .commitTo(
                  (writes, _) ->
                      taker.accept(
                          new Rewrite(manifest, stretch, writes.getFirst().change().added())));
    } finally {
      var _ = scope.finishQuery();
    }
  }

  /// Each node copies its own rows, unless they are scattered.
  private PlacedPlan plan(TableManifest manifest, Stretch stretch) {
    TableDefinition table = manifest.definition();
    Plan rows = scanOf(table, scope.ids());
    List<Column> columns = rows.output();
    Roster roster = scope.roster();
    List<Integer> nodes = IntStream.range(0, roster.nodeCount()).boxed().toList();
    if (stretch.isScattered()) {
      rows =
          sentTo(
              Collections.min(
                  nodes, Comparator.comparingLong(node -> roster.share(manifest, node).liveRows())),
              rows);
    }
    Plan insert = new Plan.Insert(rows, table, columns, false);
    return nodes.size() == 1
        ? PlacedPlan.local(insert)
        : new PlacedPlan(
            stretch.isScattered() ? PlacedPlan.Kind.STREAM : PlacedPlan.Kind.FQS,
            insert,
            nodes,
            Map.of(),
            null);
  }

  /// Gives all rows a key that belongs to the node.
  private Plan sentTo(int node, Plan rows) {
    ShardMap shards = scope.roster().shards();
    long value =
        LongStream.iterate(0, each -> each + 1)
            .filter(each -> shards.nodeOf(Hashes.ofLong(each)) == node)
            .findFirst()
            .orElseThrow();
    Column key = scope.ids().newColumn("node", SqlType.BIGINT);
    List<Plan.Assignment> assignments = new ArrayList<>();
    rows.output().forEach(column -> assignments.add(Plan.Assignment.identity(column)));
    assignments.add(new Plan.Assignment(key, new Expr.Literal(SqlType.BIGINT, value)));
    return new Plan.Stream(
        new Plan.Project(rows, assignments),
        Site.ALL_NODES,
        new Routing.Redistribute(List.of(key)));
  }
}
