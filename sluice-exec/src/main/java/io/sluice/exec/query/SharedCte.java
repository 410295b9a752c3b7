package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Subscription;
import io.sluice.exec.pipeline.Branch;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.plan.Column;
import io.sluice.plan.NeededColumns;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One CTE's producer and consumers on this node. It chooses each consumer's mode once every route
/// has its end, because that decides what helps.
final class SharedCte {
  enum Mode {
    /// The producer's tasks push each chunk through the consumer.
    DIRECT,
    /// The consumer scans the exchange while the producer runs.
    BUFFERED,
    /// The consumer scans the exchange after the producer has ended.
    MATERIALIZED
  }

  private final QueryGraph graph;
  private final Plan.With with;
  private final Flow producer;
  private final Intake intake;

  /// Whether its batches have a place among those of other nodes, which its consumers pass on.
  private final boolean isRelayed;

  private final FanOut outlets = new FanOut();
  private final Gate produced;
  private final Map<Route, Plan.CteScan> consumers = new LinkedHashMap<>();
  private @Nullable Buffer buffer;

  SharedCte(QueryGraph graph, Plan.With with, Flow producer) {
    this.graph = graph;
    this.with = with;
    this.producer = producer;
    intake = producer.intakeOfExchange(graph.orders.mustKeep(with.definition()));
    isRelayed = intake == Intake.BATCHED && graph.nodes(with.site()).size() > 1;
    produced = producer.endAt(outlets, intake, Route.Ending.ACCEPTS_PUSH);
    if (Plans.writes(with.definition())) {
      // An error in any row of RETURNING undoes the write, however few rows are read.
      outlets.add(Outlet.of(_ -> _ -> {}));
      graph.writes().add(produced);
    }
  }

  Flow newConsumer(Plan.CteScan scan) {
    Route route = graph.add(new Route(isRelayed ? producer.laneCount() : 1, null));
    route.feeders.addAll(producer.routes());
    route.isSequential = intake == Intake.SERIAL;
    consumers.put(route, scan);
    List<Column> output = graph.needed.of(scan);
    return new Flow(route, producer.columns())
        .select(NeededColumns.sourcesOf(output, scan.output(), scan.sources()))
        .renamed(output);
  }

  void chooseModes() {
    consumers.forEach(
        (route, scan) -> {
          Mode mode = modeOf(route);
          graph.profiler().detail(scan, "CTE Mode", mode.name());
          if (mode == Mode.DIRECT) {
            outlets.add(route.branch);
            producer.routes().forEach(each -> each.prerequisites.addAll(route.prerequisites));
          } else {
            scanExchange(route, scan, mode);
          }
        });
  }

  private Mode modeOf(Route consumer) {
    if (acceptsPush(consumer)) {
      return waitsForProducer(consumer) ? Mode.MATERIALIZED : Mode.DIRECT;
    }
    return consumers.size() == 1 || consumer.ending == Route.Ending.STOPS_EARLY
        ? Mode.BUFFERED
        : Mode.MATERIALIZED;
  }

  /// A batch-aware end can take the producer's own indexes only if they come from one pipeline, and
  /// feed its first branch.
  private boolean acceptsPush(Route consumer) {
    return consumer.ending == Route.Ending.ACCEPTS_PUSH
        && switch (consumer.intake) {
          case UNORDERED -> true;
          case BATCHED ->
              intake == Intake.BATCHED
                  && producer.routes().size() == 1
                  && producer.laneCount() == consumer.branch.laneCount()
                  && consumer.isFirst;
          case SERIAL -> false;
        };
  }

  /// Whether something that the consumer waits for needs the producer, which would then wait for
  /// itself. A stream may carry such a need through another node, so it counts as one.
  private boolean waitsForProducer(Route consumer) {
    Map<Branch, Route> routes = new HashMap<>();
    graph.routes().forEach(route -> routes.put(route.branch, route));
    Function<Route, List<Route>> awaited =
        route ->
            route.prerequisites.stream()
                .flatMap(gate -> gate.keepers().stream())
                .map(branch -> requireNonNull(routes.get(branch)))
                .toList();
    Predicate<Route> awaitsOtherNodes =
        route -> route.prerequisites.stream().anyMatch(Gate::waitsForOtherNodes);
    if (awaitsOtherNodes.test(consumer)) {
      return true;
    }
    Set<Route> seen = new HashSet<>();
    for (Deque<Route> pending = new ArrayDeque<>(awaited.apply(consumer)); !pending.isEmpty(); ) {
      Route route = pending.remove();
      if (route.readsStream || awaitsOtherNodes.test(route) || producer.routes().contains(route)) {
        return true;
      }
      if (seen.add(route)) {
        pending.addAll(awaited.apply(route));
        pending.addAll(route.feeders);
      }
    }
    return false;
  }

  private void scanExchange(Route route, Plan.CteScan scan, Mode mode) {
    Buffer shared = buffer();
    ScanMode scanMode = graph.settings.cteBatchScan() ? shared.scanMode(route) : ScanMode.CHUNK;
    boolean relays = isRelayed && route.intake == Intake.BATCHED;
    if (relays && scanMode == ScanMode.CHUNK) {
      // The one task that keeps the order needs the indexes all the same.
      route.maxTasks = 1;
    }
    ScanMode reading = relays ? ScanMode.RELAY : scanMode;
    Subscription subscription;
    if (mode == Mode.MATERIALIZED) {
      subscription = shared.exchange().hold(reading);
      route.after(produced);
    } else {
      subscription = shared.exchange().subscribe(reading);
      graph.profiler().detail(scan, "Scan Mode", scanMode.name());
    }
    route.newSource = reader -> shared.source(reader, reading, subscription);
    graph.profiler().counter(scan, "Tasks", () -> requireNonNull(route.pipeline).taskCount());
  }

  /// The one copy that all consumers but the DIRECT ones share.
  private Buffer buffer() {
    if (buffer == null) {
      Exchange exchange = graph.newExchange(graph.settings.budget());
      outlets.add(new ExchangeOutlet(exchange));
      graph.profiler().counter(with, "Directory Ranges", () -> exchange.usage().rangeCount());
      graph.profiler().counter(with, "Peak Bytes", () -> exchange.usage().peakBytes());
      graph.profiler().counter(with, "Spooled Bytes", () -> exchange.usage().spooledBytes());
      buffer = new Buffer(exchange, intake);
    }
    return buffer;
  }
}
