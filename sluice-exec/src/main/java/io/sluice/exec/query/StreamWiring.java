package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.link.Frame;
import io.sluice.exchange.link.Inbox;
import io.sluice.exchange.link.LinkSender;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.pipeline.MergeScan;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/// Builds this node's ends of the streams: exchanges, and the links between them.
final class StreamWiring {
  private final QueryGraph graph;
  private final Consumer<Throwable> onFailure;
  private final Map<LinkId, LinkSender> senders = new HashMap<>();
  private final Map<LinkId, Consumer<Frame.Forward>> receivers = new HashMap<>();
  private final List<Inbox> inboxes = new ArrayList<>();

  StreamWiring(QueryGraph graph, Consumer<Throwable> onFailure) {
    this.graph = graph;
    this.onFailure = onFailure;
  }

  void open() {
    inboxes.forEach(Inbox::open);
  }

  void accept(LinkId link, Frame frame) {
    switch (frame) {
      case Frame.Forward forward -> requireNonNull(receivers.get(link)).accept(forward);
      case Frame.Backward backward -> requireNonNull(senders.get(link)).accept(backward);
    }
  }

  void send(Plan.Stream stream, Flow input, Site site) {
    List<Integer> destinations = graph.nodes(site);
    boolean isOrdered = graph.orders.mustKeep(stream.input());
    List<Column> sent = sentColumns(stream);
    Outlet outlet =
        switch (stream.routing()) {
          case Plan.Routing.Gather _, Plan.Routing.Broadcast _ ->
              outbox(stream, destinations, graph.settings.budget());
          case Plan.Routing.Redistribute(var keys) ->
              outboxes(
                  stream,
                  destinations,
                  task ->
                      new HashRouter(
                          keys, input.columns(), sent, graph.services.shards(), task.scratch()));
          case Plan.Routing.RoundRobin _ ->
              outboxes(
                  stream,
                  destinations,
                  _ -> new RoundRobinRouter(isOrdered, graph.settings.firstRoundRobinNode()));
        };
    input.endAt(outlet, isOrdered ? Intake.BATCHED : Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);
  }

  Flow receive(Plan.Stream stream) {
    List<Integer> origins = graph.nodes(stream.senders());
    List<Column> columns = sentColumns(stream);
    Budget budget = graph.settings.budget();
    Route route;
    if (stream.routing() instanceof Plan.Routing.Gather(var keys) && !keys.isEmpty()) {
      List<Subscription> runs =
          origins.stream()
              .map(
                  origin ->
                      inbox(stream, List.of(origin), budget.dividedBy(origins.size()))
                          .subscribe(ScanMode.CHUNK))
              .toList();
      route = new Route(1, _ -> new MergeScan(runs, keys, columns));
      route.isSequential = true;
    } else {
      Buffer buffer =
          new Buffer(
              inbox(stream, origins, budget),
              graph.orders.mustKeep(stream) ? Intake.BATCHED : Intake.UNORDERED);
      route = new Route(1, graph.runsHere(Site.COORDINATOR) ? buffer::source : buffer::relay);
    }
    route.readsStream = true;
    return new Flow(graph.add(route), columns);
  }

  /// A key that only routes the rows stays behind.
  private List<Column> sentColumns(Plan.Stream stream) {
    return graph.needed.of(
        stream.routing() instanceof Plan.Routing.Redistribute ? stream : stream.input());
  }

  /// An exchange for each destination, under one budget.
  private Outlet outboxes(
      Plan.Stream stream,
      List<Integer> destinations,
      Function<TaskContext, FanOut.Router> newRouter) {
    FanOut outlets = new FanOut(newRouter);
    Budget share = graph.settings.budget().dividedBy(destinations.size());
    destinations.forEach(destination -> outlets.add(outbox(stream, List.of(destination), share)));
    return outlets;
  }

  /// One exchange, with a link that reads it for each destination.
  private Outlet outbox(Plan.Stream stream, List<Integer> destinations, Budget budget) {
    Exchange exchange = newExchange(stream, budget);
    for (int destination : destinations) {
      LinkId link = new LinkId(graph.operator(stream), graph.services.node(), destination);
      LinkSender sender =
          new LinkSender(exchange, frame -> graph.services.send(link, frame), onFailure);
      senders.put(link, sender);
      if (link.sender() != link.receiver()) {
        graph.profiler().counter(stream, "Bytes Sent", sender::sentBytes);
      }
    }
    return new ExchangeOutlet(exchange);
  }

  private Exchange inbox(Plan.Stream stream, List<Integer> origins, Budget budget) {
    // Credit is room that is promised in advance, so it comes out of the budget.
    long creditBytes = Math.ceilDiv(budget.publishedBytes(), 2);
    Exchange exchange = newExchange(stream, budget.waitingAt(creditBytes));
    List<LinkId> links =
        origins.stream()
            .map(origin -> new LinkId(graph.operator(stream), origin, graph.services.node()))
            .toList();
    List<Consumer<Frame.Backward>> waysBack = new ArrayList<>();
    links.forEach(link -> waysBack.add(frame -> graph.services.send(link, frame)));
    Inbox inbox = new Inbox(exchange, waysBack, creditBytes, onFailure);
    for (int i = 0; i < links.size(); i++) {
      int sender = i;
      receivers.put(links.get(i), frame -> inbox.accept(sender, frame));
    }
    inboxes.add(inbox);
    return exchange;
  }

  private Exchange newExchange(Plan.Stream stream, Budget budget) {
    Exchange exchange = graph.newExchange(budget);
    graph.profiler().counter(stream, "Spooled Bytes", () -> exchange.usage().spooledBytes());
    return exchange;
  }
}
