package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;
import static java.util.Objects.requireNonNull;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.check.Rows.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/// Rejects a distributed plan that could lose, repeat or reorder rows, with XX000.
///
/// Sites flow down from the root, through streams and CTE definitions, and [Rows] flow back up.
public final class PlacementChecker {
  private final RowOrders orders;
  private final Map<Integer, Cte> ctes = new HashMap<>();

  /// Limits and top-Ns that keep enough rows on each node for a limit above their gather.
  private final Set<Plan> repeatedCuts = Collections.newSetFromMap(new IdentityHashMap<>());

  private record Cte(Site site, Rows rows) {}

  private PlacementChecker(RowOrders orders) {
    this.orders = orders;
  }

  public static void check(Plan distributed, boolean preserveInsertionOrder) {
    Site site =
        distributed instanceof Plan.Insert insert && !insert.returning()
            ? Site.ALL_NODES
            : Site.COORDINATOR;
    new PlacementChecker(new RowOrders(distributed, preserveInsertionOrder))
        .finished(distributed, site);
  }

  private Rows finished(Plan node, Site site) {
    Rows rows = visit(node, site, false);
    require(!rows.arePartialStates(), node, "partial aggregates must go straight to a final one");
    return rows;
  }

  private Rows visit(Plan node, Site site, boolean feedsInsert) {
    ColumnCheck.check(node);
    Rows rows =
        switch (node) {
          case Plan.Scan scan -> scan(scan, site);
          case Plan.Series _, Plan.Values _ -> Rows.complete(site);
          case Plan.CteScan scan -> cteScan(scan, site);
          case Plan.Filter filter -> finished(filter.input(), site);
          case Plan.Project project -> project(project, finished(project.input(), site));
          case Plan.Join join ->
              new JoinCheck(join, finished(join.left(), site), finished(join.right(), site))
                  .check();
          case Plan.Aggregate aggregate -> aggregate(aggregate, site);
          case Plan.Sort sort -> cut(sort, sort.limit(), site).withOrder(false, sort.keys());
          case Plan.Limit limit -> limit(limit, site);
          case Plan.UnionAll union -> union(union, site);
          case Plan.With with -> with(with, site);
          case Plan.Stream stream -> stream(stream, site, feedsInsert);
          case Plan.Insert insert -> insert(insert, site);
          case Plan.Window window -> window(window, finished(window.input(), site));
          case Plan.Expand expand -> finished(expand.input(), site);
          case Plan.GroupingSets _ ->
              throw new IllegalArgumentException("the plan is not optimized");
          case Plan.Recursive _, Plan.WorkScan _ -> {
            require(site == Site.COORDINATOR, node, "a recursion runs on the coordinator");
            node.inputs().forEach(input -> finished(input, site));
            yield Rows.complete(site);
          }
          case Plan.RowNumber _, Plan.Delete _, Plan.Export _, Plan.Output _ -> {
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
    return rows;
  }

  private static Rows scan(Plan.Scan scan, Site site) {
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

  private Rows with(Plan.With with, Site site) {
    require(
        with.site() == Site.COORDINATOR || !orders.mustKeep(with.definition()),
        with,
        "a CTE keeps its order only on the coordinator");
    ctes.put(with.cteId(), new Cte(with.site(), finished(with.definition(), with.site())));
    Rows body = finished(with.body(), site);
    ctes.remove(with.cteId());
    return body;
  }

  private Rows cteScan(Plan.CteScan scan, Site site) {
    require(ctes.containsKey(scan.cteId()), scan, "its CTE is not defined above it");
    Cte cte = requireNonNull(ctes.get(scan.cteId()));
    if (site == Site.ONE_NODE && cte.rows.layout() == Layout.COPIED) {
      return Rows.complete(site);
    }
    require(site == cte.site, scan, "its CTE is on other nodes");
    return Rows.unordered(
        cte.rows.layout(), cte.rows.key().carriedTo(scan.output(), scan.sources()));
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

  private Rows aggregate(Plan.Aggregate node, Site site) {
    Rows input = visit(node.input(), site, false);
    require(
        input.arePartialStates() == (node.phase() == Plan.Phase.FINAL),
        node,
        "partial aggregates must go straight to a final one, which takes nothing else");
    require(
        node.calls().stream().noneMatch(AggregateCall::distinct)
            || node.phase() == Plan.Phase.SINGLE,
        node,
        "distinct values cannot be combined in phases");
    if (input.layout() == Layout.COPIED) {
      require(
          node.calls().stream()
              .flatMap(call -> call.arguments().stream())
              .noneMatch(argument -> argument.type().kind().isFloat()),
          node,
          "replicas would round floats differently");
    } else if (input.layout() == Layout.PARTITIONED && node.phase() != Plan.Phase.PARTIAL) {
      require(keepsTogether(input, node.keys()), node, "a group's rows may be on several nodes");
    }
    return Rows.unordered(input.layout(), input.key().carriedTo(node.keys(), node.keys()))
        .withPartialStates(node.phase() == Plan.Phase.PARTIAL);
  }

  private static Rows window(Plan.Window node, Rows input) {
    require(input.layout() != Layout.COPIED, node, "replicas could order peers differently");
    require(
        input.layout() == Layout.TOGETHER || keepsTogether(input, node.partition()),
        node,
        "a partition's rows may be on several nodes");
    return Rows.unordered(input.layout(), input.key());
  }

  private static boolean keepsTogether(Rows rows, List<Column> columns) {
    HashKey key = rows.key();
    return key.holdsAtEveryPosition(
        position -> columns.stream().anyMatch(column -> key.shows(position, column, true)));
  }

  private Rows limit(Plan.Limit limit, Site site) {
    require(
        site == Site.COORDINATOR || !orders.mustKeep(limit.input()),
        limit,
        "an ordered limit must run on the coordinator");
    require(site != Site.ALL_NODES || limit.offset() == 0, limit, "an offset must apply once");
    if (limit.input() instanceof Plan.Stream(var sent, _, Plan.Routing.Gather _)) {
      while (sent instanceof Plan.Project project) {
        sent = project.input();
      }
      long kept =
          switch (sent) {
            case Plan.Limit pushed -> pushed.count();
            case Plan.Sort pushed -> pushed.limit();
            default -> Plan.UNLIMITED;
          };
      if (kept - limit.offset() >= limit.count()) {
        repeatedCuts.add(sent);
      }
    }
    return cut(limit, limit.count(), site);
  }

  /// The input of an operator that puts out only `count` of each node's rows.
  private Rows cut(Plan.Unary node, long count, Site site) {
    Rows input = finished(node.input(), site);
    if (count != Plan.UNLIMITED) {
      require(input.layout() != Layout.COPIED, node, "replicas could keep different rows");
      require(
          input.layout() != Layout.PARTITIONED || repeatedCuts.contains(node),
          node,
          "a limit on each node needs a final one above its gather");
    }
    return input;
  }

  private Rows union(Plan.UnionAll union, Site site) {
    List<Rows> branches = union.inputs().stream().map(input -> finished(input, site)).toList();
    Layout layout = branches.getFirst().layout();
    require(
        branches.stream().allMatch(branch -> branch.layout() == layout),
        union,
        "a replica beside a distributed branch must be read once");
    HashKey key =
        IntStream.range(0, branches.size())
            .mapToObj(i -> branches.get(i).key().carriedTo(union.output(), union.sources().get(i)))
            .reduce(HashKey::commonWith)
            .orElseThrow();
    return Rows.unordered(layout, key)
        .withOrder(branches.stream().allMatch(Rows::hasGlobalBatches), List.of());
  }

  private Rows stream(Plan.Stream stream, Site receivers, boolean feedsInsert) {
    Rows input = visit(stream.input(), stream.senders(), false);
    require(input.layout() != Layout.COPIED, stream, "a replica must be sent by one node");
    boolean isOrdered = orders.mustKeep(stream);
    if (stream.routing() instanceof Plan.Routing.Gather(var keys) && !keys.isEmpty()) {
      require(input.sortedBy().equals(keys), stream, "its senders do not sort by the merge keys");
    } else if (isOrdered) {
      require(
          feedsInsert || stream.routing() instanceof Plan.Routing.Gather,
          stream,
          "only a gather or the stream into a table keeps an order");
      requireOneOrder(input, stream);
    }
    Rows received =
        switch (stream.routing()) {
          case Plan.Routing.Gather _ -> {
            require(receivers == Site.COORDINATOR, stream, "a gather goes to the coordinator");
            yield Rows.complete(receivers);
          }
          case Plan.Routing.Broadcast _ -> {
            require(receivers != Site.COORDINATOR, stream, "a broadcast goes to data nodes");
            yield Rows.complete(receivers);
          }
          case Plan.Routing.Redistribute(var keys) -> {
            require(!keys.isEmpty(), stream, "it has no key to hash");
            yield Rows.unordered(Layout.PARTITIONED, HashKey.of(keys));
          }
          case Plan.Routing.RoundRobin _ ->
              Rows.unordered(Layout.PARTITIONED, HashKey.NONE).withOrder(isOrdered, List.of());
        };
    require(
        received.layout() != Layout.PARTITIONED || receivers == Site.ALL_NODES,
        stream,
        "rows are split among all data nodes");
    return received.withPartialStates(input.arePartialStates());
  }

  private Rows insert(Plan.Insert insert, Site site) {
    require(site == Site.ALL_NODES, insert, "a write runs on all data nodes");
    Rows input = visit(insert.input(), site, true);
    require(!input.arePartialStates(), insert, "partial aggregates cannot be stored");
    if (orders.mustKeep(insert.input()) && !(insert.input() instanceof Plan.Stream)) {
      requireOneOrder(input, insert);
    }
    HashKey key = input.key();
    boolean isPlaced =
        switch (insert.table().distribution()) {
          case Distribution.Replication _ ->
              input.layout() == Layout.COPIED && orders.mustKeep(insert.input());
          case Distribution.RoundRobin _ -> input.layout() == Layout.PARTITIONED;
          case Distribution.Hash(var ordinals) ->
              key.size() == ordinals.size()
                  && key.holdsAtEveryPosition(
                      position ->
                          key.shows(position, insert.columns().get(ordinals.get(position)), true));
        };
    require(isPlaced, insert, "rows do not arrive on the nodes that store them");
    return input;
  }

  private static void requireOneOrder(Rows rows, Plan consumer) {
    require(
        rows.layout() == Layout.TOGETHER || rows.hasGlobalBatches(),
        consumer,
        "the data nodes share no order for these rows");
  }
}
