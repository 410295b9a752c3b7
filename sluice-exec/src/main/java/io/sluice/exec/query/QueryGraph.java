package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Pipeline;
import io.sluice.exec.pipeline.Source;
import io.sluice.exec.pipeline.Workers;
import io.sluice.plan.NeededColumns;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The routes and exchanges of one query on one node, and what their builders need to know.
final class QueryGraph {
  final Plan root;
  final ExecutionSettings settings;
  final NodeServices services;
  final Workers workers;
  final RowOrders orders;
  final NeededColumns needed;

  private final IdentityHashMap<Plan, Integer> operators = new IdentityHashMap<>();
  private final Profiler profiler;
  private final List<Route> routes = new ArrayList<>();
  private final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
  private final List<Gate> writes = new ArrayList<>();
  private final LongAdder writtenRows = new LongAdder();

  private @Nullable ResultCursor result;

  QueryGraph(Plan root, ExecutionSettings settings, NodeServices services, Workers workers) {
    this.root = root;
    this.settings = settings;
    this.services = services;
    this.workers = workers;
    orders = new RowOrders(root, settings.preserveInsertionOrder());
    needed = new NeededColumns(root);
    Plans.preorder(root).forEach(node -> operators.put(node, operators.size()));
    profiler = new Profiler(this);
  }

  int operator(Plan node) {
    return requireNonNull(operators.get(node));
  }

  List<Integer> nodes(Site site) {

    return switch (site) {
      case COORDINATOR -> List.of(NodeServices.coordinatorOf(services.shards()));
      case ONE_NODE -> List.of(0);
      case ALL_NODES -> IntStream.range(0, services.shards().nodeCount()).boxed().toList();
    };
  }

  boolean runsHere(Site site) {
    return nodes(site).contains(services.node());
  }

  Route add(Route route) {
    routes.add(route);
    return route;
  }

  List<Route> routes() {
    return routes;
  }

  Exchange newExchange(Budget budget) {
    Exchange exchange = new Exchange(budget, services.memory(), services.spoolFiles());
    exchanges.add(exchange);
    return exchange;
  }

  /// Ends a flow in a new exchange, which keeps the order of `node`'s rows if that is needed.
  Exchange buffer(Plan node, Flow flow, Budget budget, Route.Ending ending) {
    Exchange exchange = newExchange(budget);
    flow.endAt(new ExchangeOutlet(exchange), flow.intakeOfExchange(orders.mustKeep(node)), ending);
    return exchange;
  }

  Profiler profiler() {
    return profiler;
  }

  /// The gates that open before the statement can commit.
  List<Gate> writes() {
    return writes;
  }

  LongAdder writtenRows() {
    return writtenRows;
  }

  void setResult(ResultCursor result) {
    this.result = result;
  }

  @Nullable ResultCursor result() {
    return result;
  }

  void makePipelines() {
    for (Route route : routes) {
      if (route.newSource != null) {
        Source source = route.newSource.apply(route);
        route.pipeline = new Pipeline(workers, source, route.branch, route.maxTasks);
      }
    }
  }

  void startPipelines() {
    for (Route route : routes) {
      if (route.pipeline != null) {
        route.pipeline.startAfter(route.prerequisites);
      }
    }
  }

  void failExchanges(SluiceException cause) {
    exchanges.forEach(exchange -> exchange.fail(cause));
  }

  void closePipelines() {
    for (Route route : routes) {
      if (route.pipeline != null) {
        route.pipeline.close();
      }
    }
  }
}
