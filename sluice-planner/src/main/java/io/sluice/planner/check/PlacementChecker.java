package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.HashClaim;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.check.Rows.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Rejects a distributed plan that could lose, repeat or reorder rows, with XX000.
///
/// Sites flow down from the root, through streams and CTE definitions, and [Rows] flow back up.
public final class PlacementChecker {
  private static final int SEVERAL_NODES = 2;

  final RowOrders orders;
  private final OrderCheck ordered = new OrderCheck(this);
  private final GroupCheck groups = new GroupCheck(this);
  private final SortCheck sorts = new SortCheck(this, groups);
  private final StreamCheck streams = new StreamCheck(this);
  private final DeleteCheck deletes = new DeleteCheck(this);
  private final IdentityHashMap<Plan, HashKey> keys = new IdentityHashMap<>();

  private PlacementChecker(RowOrders orders) {
    this.orders = orders;
  }

  /// Returns the plan with the claims that the executor is to assert.
  public static PlacedPlan checked(PlacedPlan placed, Tuning tuning) {
    if (new ShippingCheck(placed, tuning).check()) {
      return placed;
    }
    PlacementChecker checker = run(placed.plan(), tuning.preserveInsertionOrder());
    return PlacementChecker.class.desiredAssertionStatus()
        ? placed.withClaims(checker.claims(placed.plan()))
        : placed;
  }

  /// Checks the operators alone, as if all data nodes took part.
  public static void check(Plan distributed, boolean preserveInsertionOrder) {
    var _ = run(distributed, preserveInsertionOrder);
  }

  private static PlacementChecker run(Plan root, boolean preserveInsertionOrder) {
    PlacementChecker checker = new PlacementChecker(new RowOrders(root, preserveInsertionOrder));
    boolean isWrite = root instanceof Plan.Write write && !write.returning();
    checker.finished(root, isWrite ? Plans.rootSite(root, SEVERAL_NODES) : Site.COORDINATOR);
    return checker;
  }

  private Map<Integer, HashClaim> claims(Plan root) {
    Map<Integer, HashClaim> claims = new HashMap<>();
    List<Plan> operators = Plans.preorder(root);
    for (int i = 0; i < operators.size(); i++) {
      HashKey key = keys.get(operators.get(i));
      if (key != null) {
        claims.put(i, claim(key, operators.get(i).output()));
      }
    }
    return claims;
  }

  private static HashClaim claim(HashKey key, List<Column> output) {
    List<List<Column>> parts = new ArrayList<>();
    List<Column> nullExtended = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      int position = i;
      parts.add(output.stream().filter(column -> key.shows(position, column, false)).toList());
      parts.getLast().stream()
          .filter(column -> !key.shows(position, column, true))
          .forEach(nullExtended::add);
    }
    return new HashClaim(parts, nullExtended);
  }

  Rows finished(Plan node, Site site) {
    Rows rows = visit(node, site, false);
    require(!rows.arePartialStates(), node, "partial aggregates must go straight to a final one");
    return rows;
  }

  Rows visit(Plan node, Site site, boolean feedsInsert) {
    ColumnCheck.check(node);
    Rows rows =
        switch (node) {
          case Plan.Scan scan -> scan(scan, site);
          case Plan.Series _, Plan.Values _ -> Rows.complete(site);
          case Plan.CteScan scan -> ordered.cteScan(scan, site);
          case Plan.Filter filter -> {
            sorts.noteFilter(filter);
            yield finished(filter.input(), site);
          }
          case Plan.Project project -> project(project, finished(project.input(), site));
          case Plan.Join join -> JoinCheck.check(this, join, site);
          case Plan.Aggregate aggregate -> groups.aggregate(aggregate, site);
          case Plan.Limit limit -> groups.limit(limit, site);
          case Plan.Recursive _, Plan.WorkScan _ -> groups.recursion(node, site);
          case Plan.Sort sort -> sorts.sort(sort, site);
          case Plan.Window window -> sorts.window(window, site);
          case Plan.UnionAll union -> ordered.union(union, site);
          case Plan.With with -> ordered.with(with, site);
          case Plan.Share share -> ordered.share(share, site);
          case Plan.Insert insert -> ordered.insert(insert, site);
          case Plan.RowNumber numbered -> ordered.inSequence(numbered, site);
          case Plan.Export export -> ordered.inSequence(export, site);
          case Plan.Stream stream -> streams.stream(stream, site, feedsInsert);
          case Plan.Expand expand -> finished(expand.input(), site);
          case Plan.GroupingSets _ ->
              throw new IllegalArgumentException("the plan is not optimized");
          case Plan.Delete delete -> deletes.delete(delete, site);
          case Plan.Output _ -> {
            require(site == Site.COORDINATOR, node, "it must run on the coordinator");
            yield finished(node.inputs().getFirst(), site);
          }
        };
    require(
        rows.layout() != Layout.COPIED
            || ColumnCheck.expressions(node).stream().noneMatch(Exprs::isVolatile),
        node,
        "a volatile expression would make replicas differ");
    require(
        site == Site.COORDINATOR
            || ColumnCheck.expressions(node).stream().allMatch(Intrinsics::isShippable),
        node,
        "a function that is not shippable must run on the coordinator");
    if (rows.layout() == Layout.PARTITIONED && rows.key().size() > 0) {
      keys.put(node, rows.key());
    }
    return rows;
  }

  private static Rows scan(Plan.Scan scan, Site site) {
    if (scan.relation() instanceof FileSet files && files.isOnDataNodes()) {
      require(site == Site.ALL_NODES, scan, "one node reads only a part of shared files");
      return Rows.unordered(Layout.PARTITIONED, HashKey.NONE).withOrder(true, List.of());
    }
    if (!(scan.relation() instanceof TableDefinition table)) {
      require(site == Site.COORDINATOR, scan, "files are on the coordinator");
      return Rows.complete(site);
    }
    require(site != Site.COORDINATOR, scan, "tables are on the data nodes");
    if (table.distribution() instanceof Distribution.Replication) {
      return Rows.complete(site).withOrder(true, List.of());
    }
    require(site == Site.ALL_NODES, scan, "one node has only a part of the table");
    HashKey key = HashKey.NONE;
    if (table.distribution() instanceof Distribution.Hash(var ordinals)) {
      Set<HashKey.Witness> witnesses = new HashSet<>();
      for (int position = 0; position < ordinals.size(); position++) {
        int index = scan.ordinals().indexOf(ordinals.get(position));
        if (index >= 0) {
          witnesses.add(new HashKey.Witness(position, scan.output().get(index), true));
        }
      }
      key = new HashKey(ordinals.size(), witnesses);
    }
    return Rows.unordered(Layout.PARTITIONED, key).withOrder(true, List.of());
  }

  private static Rows project(Plan.Project project, Rows input) {
    Map<Column, Column> origins = new HashMap<>();
    Map<Column, Column> newNames = new HashMap<>();
    for (Plan.Assignment assignment : project.assignments()) {
      Column column = assignment.column();
      Expr value = assignment.value();
      Column origin = HashFamilies.origin(value);
      if (origin != null) {
        origins.put(column, origin);
      }
      if (value instanceof Expr.ColumnRef(Column source)) {
        newNames.putIfAbsent(source, column);
      }
    }
    List<SortKey> sortedBy = new ArrayList<>();
    for (SortKey key : input.sortedBy()) {
      Column column = newNames.get(key.column());
      if (column == null) {
        sortedBy.clear();
        break;
      }
      sortedBy.add(new SortKey(column, key.descending(), key.nullsFirst()));
    }
    return input
        .withKey(input.key().carriedTo(origins))
        .withOrder(input.hasGlobalBatches(), sortedBy);
  }
}
