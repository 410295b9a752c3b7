package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.task.TaskGroup;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.pipeline.Pipeline;
import io.sluice.exec.pipeline.Source;
import io.sluice.exec.pipeline.Workers;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.NeededColumns;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The routes and exchanges of one query on one node, and what their builders need to know.
final class QueryGraph {
  final Plan root;
  final ExecutionSettings settings;
  final NodeServices services;
  final Workers workers;
  final RowOrders orders;
  final NeededColumns needed;

  final Map<Contribution.Topic, Agreement> agreements = new HashMap<>();

  /// Opens when the graph starts, and so every route has its source and its end.
  final Gate wired = Gate.ofOtherNodes();

  private final TaskGroup tasks;
  private final IdentityHashMap<Plan, Integer> operators;
  private final IdentityHashMap<Plan, Site> sites = new IdentityHashMap<>();
  private final Profiler profiler;
  private final List<Route> routes = new ArrayList<>();
  private final CompletableFuture<SluiceException> aborted = new CompletableFuture<>();
  private final List<Runnable> toFree = new ArrayList<>();
  private final List<Gate> writes = new ArrayList<>();
  private final LongAdder writtenRows = new LongAdder();

  private @Nullable ResultCursor result;

  /// `onFailure` gets whatever a task throws.
  QueryGraph(
      Plan root, ExecutionSettings settings, NodeServices services, Consumer<Throwable> onFailure) {
    this(root, settings, services, onFailure, null);
  }

  private QueryGraph(
      Plan root,
      ExecutionSettings settings,
      NodeServices services,
      Consumer<Throwable> onFailure,
      @Nullable QueryGraph outer) {
    this.root = root;
    this.settings = settings;
    this.services = services;
    tasks = new TaskGroup(services.executor(), onFailure);
    workers =
        new Workers(
            tasks,
            settings.threads(),
            services.memory(),
            settings.clock(),
            services.javaKernels(),
            settings.tuning().functionCache());
    orders =
        outer == null
            ? new RowOrders(root, settings.tuning().preserveInsertionOrder())
            : outer.orders;
    needed = outer == null ? new NeededColumns(root) : outer.needed;
    operators = outer == null ? numbered(root) : outer.operators;
    profiler = new Profiler(this, outer == null ? null : outer.profiler);
    profiler.watch(tasks);
  }

  private static IdentityHashMap<Plan, Integer> numbered(Plan root) {
    IdentityHashMap<Plan, Integer> numbers = new IdentityHashMap<>();
    Plans.preorder(root).forEach(node -> numbers.put(node, numbers.size()));
    return numbers;
  }

  /// An empty graph over the same plan, with tasks and memory of its own.
  QueryGraph forRound(Consumer<Throwable> onFailure) {
    return new QueryGraph(root, settings, services, onFailure, this);
  }

  int operator(Plan node) {
    return requireNonNull(operators.get(node));
  }

  void place(Plan node, Site site) {
    sites.put(node, site);
  }

  /// Known for the nodes that run here, from the time that their flow is begun.
  Site siteOf(Plan node) {
    return requireNonNull(sites.get(node));
  }

  List<Integer> nodes(Site site) {

    return switch (site) {
      case COORDINATOR -> List.of(NodeServices.coordinatorOf(services.shards()));
      case ONE_NODE -> List.of(settings.nodes().getFirst());
      case ALL_NODES -> settings.nodes();
    };
  }

  boolean runsHere(Site site) {
    return nodes(site).contains(services.node());
  }

  Route add(Route route) {
    routes.add(route);
    return route;
  }

  /// Runs the action as a task once the gates are open, and returns the gate of its end.
  Gate runAfter(List<Gate> gates, Consumer<TaskContext> action) {
    Route route = add(Route.of(() -> new ChunkList(List.of(), () -> {})));
    gates.forEach(route::after);
    Sink sink =
        new Sink() {
          @Override
          public Stage newStage(TaskContext task) {
            return _ -> {};
          }

          @Override
          public void finish(TaskContext task) {
            action.accept(task);
          }
        };
    return new Flow(route, List.of())
        .endAt(Outlet.of(sink), Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);
  }

  List<Route> routes() {
    return routes;
  }

  Exchange newExchange(Budget budget) {
    Exchange exchange = new Exchange(budget, services.memory(), services.spoolFiles());
    onAbort(exchange::fail);
    return exchange;
  }

  /// Ends a flow in a new exchange, which keeps the order of `node`'s rows if that is needed.
  Exchange buffer(Plan node, Flow flow, Budget budget, Route.Ending ending) {
    Exchange exchange = newExchange(budget);
    flow.endAt(new ExchangeOutlet(exchange), flow.intakeOfExchange(orders.mustKeep(node)), ending);
    return exchange;
  }

  /// The room of an operator that can spill, which lasts until the graph is freed.
  WorkArea newWorkArea(Plan node) {
    WorkArea area = new WorkArea(services.memory(), settings.workMemBytes(), services.spoolFiles());
    profiler.watch(node, area);
    onFree(area::close);
    return area;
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

  /// Starts the pipelines with so many permits, and with one more for the calling thread if it
  /// joins.
  void start(int permits, boolean callerJoins) {
    wired.open();
    for (Route route : routes) {
      if (route.pipeline != null) {
        route.pipeline.startAfter(route.prerequisites);
      }
    }
    tasks.start(permits);
    if (callerJoins) {
      tasks.runHere();
    }
  }

  void runToEnd(int threads) {
    start(threads - 1, true);
    tasks.awaitEnd();
  }

  /// Runs at once if the graph has been aborted already.
  void onAbort(Consumer<SluiceException> action) {
    var _ = aborted.thenAccept(action);
  }

  void onFree(Runnable action) {
    toFree.add(action);
  }

  /// Stops the tasks without waiting for them. Exchanges raise the first cause from now on.
  void abort(SluiceException cause) {
    tasks.stop();
    aborted.complete(cause);
  }

  /// Waits for the tasks, which have ended or been stopped, and frees everything.
  void free() {
    // Exchanges free their chunks when they fail. Most rounds have none, and save an exception.
    if (aborted.getNumberOfDependents() > 0) {
      abort(SluiceException.statementClosed());
    }
    tasks.awaitEnd();
    for (Route route : routes) {
      if (route.pipeline != null) {
        route.pipeline.close();
      }
    }
    toFree.forEach(Runnable::run);
    workers.closeLeases();
  }
}
