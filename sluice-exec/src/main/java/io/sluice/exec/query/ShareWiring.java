package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.pipeline.Source;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Keeps this node's share of rows that every node has.
record ShareWiring(QueryGraph graph) {
  Flow flow(Plan.Share share, Flow input) {
    return share.keys().isEmpty() ? inTurns(share.input(), input) : byHash(share, input);
  }

  /// Narrows a source that every data node has alike to this node's morsels.
  MorselFeed ownTurns(MorselFeed whole) {
    List<Integer> nodes = graph.nodes(Site.ALL_NODES);
    int place = nodes.indexOf(graph.services.node()) - graph.settings.firstRoundRobinNode();
    return whole.takingTurns(Math.floorMod(place, nodes.size()), nodes.size());
  }

  /// The source skips the other nodes' morsels, so their rows are never made.
  private Flow inTurns(Plan source, Flow input) {
    int count = graph.nodes(Site.ALL_NODES).size();
    Route route = input.routes().getFirst();
    Function<Route, Source> whole =
        switch (source) {
          case Plan.Series series ->
              _ -> new MorselFeed(() -> new SeriesSource(series).cutFor(count), null);
          case Plan.Values values ->
              _ -> new MorselFeed(() -> new ValuesSource(values).cutFor(count), null);
          default -> requireNonNull(route.newSource);
        };
    route.newSource = reader -> ownTurns((MorselFeed) whole.apply(reader));
    return input;
  }

  private Flow byHash(Plan.Share share, Flow input) {
    List<Column> output = graph.needed.of(share);
    ShardMap shards = graph.services.shards();
    return input
        .decompressed(share.keys())
        .through(
            (task, following) ->
                new ForwardingStage(following) {
                  private final HashRouter router =
                      new HashRouter(share.keys(), input.columns(), output, shards, task.scratch());
                  private final List<Stage> nodes =
                      IntStream.range(0, shards.nodeCount())
                          .<Stage>mapToObj(node -> node == graph.services.node() ? next : _ -> {})
                          .toList();

                  @Override
                  public void push(Chunk chunk) {
                    router.route(BatchIndex.FIRST, chunk, nodes);
                  }
                },
            output);
  }
}
