package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.ShardMap;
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
import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Builds this node's ends of the streams: exchanges, and the links between them.
final class StreamWiring {
  private static final int CHANNEL_SHIFT = 24;

  private final QueryGraph graph;
  private final Consumer<Throwable> onFailure;
  private final RangeStreams ranges;
  private final JoinStreams joins;
  private final Map<LinkId, LinkSender> senders = new HashMap<>();
  private final Map<LinkId, Consumer<Frame.Forward>> receivers = new HashMap<>();
  private final List<Inbox> inboxes = new ArrayList<>();
  private @Nullable AwaitedStreams awaited;

  StreamWiring(QueryGraph graph, Consumer<Throwable> onFailure) {
    this.graph = graph;
    this.onFailure = onFailure;
    ranges = new RangeStreams(graph, this);
    joins = new JoinStreams(graph, this);
  }

  JoinStreams joins() {
    return joins;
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
    ShardMap shards = graph.services.shards();
    Budget budget = graph.settings.budget();
    switch (stream.routing()) {
      case Routing.Broadcast _ ->
          end(stream, input, collecting(stream, outbox(stream, destinations, budget), budget));
      case Routing.Gather _ ->
          end(
              stream,
              ExportWiring.sent(graph, stream, input),
              outbox(stream, destinations, budget));
      case Routing.Redistribute(var keys) ->
          route(
              stream,
              input,
              task ->
                  new HashRouter(
                      keys, input.columns(), sentColumns(stream), shards, task.scratch()));
      case Routing.RoundRobin _ -> RoundRobinRouter.send(graph, this, stream, input);
      case Routing.NullsStay(var key) ->
          route(
              stream,
              input,
              task ->
                  new HashRouter(
                          List.of(key),
                          input.columns(),
                          sentColumns(stream),
                          shards,
                          task.scratch())
                      .withNullsAt(graph.services.node()));
      case Routing.NullAware(var key) -> NullAwareRouter.send(graph, this, stream, key, input);
      case Routing.Range(var keys) -> ranges.send(stream, keys, input);
      case JoinRouting routing -> joins.send(stream, routing, input);
    }
  }

  /// Ends the flow at an exchange for each data node, under one budget. The router puts out the
  /// [#sentColumns].
  void route(Plan.Stream stream, Flow input, Function<TaskContext, FanOut.Router> newRouter) {
    List<Integer> destinations = graph.nodes(Site.ALL_NODES);
    FanOut outlets = new FanOut(newRouter);
    Budget share = graph.settings.budget().dividedBy(destinations.size());
    destinations.forEach(
        destination ->
            outlets.add(collecting(stream, outbox(stream, List.of(destination), share), share)));
    end(stream, input, outlets);
  }

  /// Fills up small chunks of the [#sentColumns] on their way to an outbox with that budget.
  Outlet collecting(Plan.Stream stream, Outlet outbox, Budget budget) {
    if (awaited == null) {
      awaited = new AwaitedStreams(graph.root);
    }
    return awaited.contains(stream)
        ? outbox
        : new CollectingOutlet(
            outbox,
            Column.types(sentColumns(stream)),
            budget.publishedBytes() / graph.settings.threads());
  }

  private void end(Plan.Stream stream, Flow input, Outlet outlet) {
    Intake intake = graph.orders.mustKeep(stream.input()) ? Intake.BATCHED : Intake.UNORDERED;
    input.endAt(outlet, intake, Route.Ending.ACCEPTS_PUSH);
  }

  Flow receive(Plan.Stream stream) {
    if (stream.routing() instanceof JoinRouting) {
      return joins.receive(stream);
    }
    List<Integer> origins = graph.nodes(stream.senders());
    List<Column> columns = sentColumns(stream);
    Budget budget = graph.settings.budget();
    Route route;
    if (stream.routing() instanceof Routing.Gather(var keys) && !keys.isEmpty()) {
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
      route = new Route(1, graph.siteOf(stream) == Site.ALL_NODES ? buffer::relay : buffer::source);
    }
    route.readsStream = true;
    return new Flow(graph.add(route), columns);
  }

  /// A key that only routes the rows stays behind.
  List<Column> sentColumns(Plan.Stream stream) {
    Routing routing = stream.routing();
    return graph.needed.of(
        routing instanceof Routing.Gather || routing.reads().isEmpty() ? stream.input() : stream);
  }

  /// One exchange, with a link that reads it for each destination.
  Outlet outbox(Plan.Stream stream, List<Integer> destinations, Budget budget) {
    return outbox(stream, 0, destinations, budget);
  }

  /// @param channel tells apart several sets of links for one stream
  Outlet outbox(Plan.Stream stream, int channel, List<Integer> destinations, Budget budget) {
    Exchange exchange = newExchange(stream, budget);
    for (int destination : destinations) {
      LinkId link = link(stream, channel, graph.services.node(), destination);
      LinkSender sender =
          new LinkSender(exchange, frame -> graph.services.send(link, frame), onFailure);
      senders.put(link, sender);
      if (link.sender() != link.receiver()) {
        graph.profiler().counter(stream, "Bytes Sent", sender::sentBytes);
      }
    }
    return new ExchangeOutlet(exchange);
  }

  Exchange inbox(Plan.Stream stream, List<Integer> origins, Budget budget) {
    return inbox(stream, 0, origins, budget);
  }

  Exchange inbox(Plan.Stream stream, int channel, List<Integer> origins, Budget budget) {
    // Credit is room that is promised in advance, so it comes out of the budget.
    long creditBytes = Math.ceilDiv(budget.publishedBytes(), 2);
    Exchange exchange = newExchange(stream, budget.waitingAt(creditBytes));
    List<LinkId> links =
        origins.stream()
            .map(origin -> link(stream, channel, origin, graph.services.node()))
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

  private LinkId link(Plan.Stream stream, int channel, int sender, int receiver) {
    return new LinkId(graph.operator(stream) + (channel << CHANNEL_SHIFT), sender, receiver);
  }

  private Exchange newExchange(Plan.Stream stream, Budget budget) {
    Exchange exchange = graph.newExchange(budget);
    graph.profiler().counter(stream, "Spooled Bytes", () -> exchange.usage().spooledBytes());
    return exchange;
  }
}
