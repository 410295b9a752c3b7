package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exec.pipeline.BlockScan;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongToIntFunction;
import java.util.function.ToLongFunction;

/// Deals rows to the nodes in turn: whole batches when they have an order, else chunks.
final class RoundRobinRouter {
  private static final int MAX_BATCH_ROWS = 32 * Chunk.MAX_ROWS;
  private static final long MAX_BATCH_BYTES = 16 << 20;

  /// A batch is no more than this part of what each node has got before it.
  private static final int BATCHES_PER_SHARE = 4;

  private RoundRobinRouter() {}

  static void send(QueryGraph graph, StreamWiring streams, Plan.Stream stream, Flow input) {
    int nodeCount = graph.nodes(Site.ALL_NODES).size();
    int firstNode = graph.settings.firstRoundRobinNode();
    if (!graph.orders.mustKeep(stream.input())) {
      AtomicLong turn = new AtomicLong((long) firstNode + Math.max(graph.services.node(), 0));
      deal(streams, stream, input, _ -> turn.getAndIncrement());
      return;
    }
    deal(
        streams,
        stream,
        stream.senders() == Site.ALL_NODES ? input : inEvenBatches(graph, stream, input, nodeCount),
        batch ->
            firstNode + digitSum(batch.lane(), nodeCount) + digitSum(batch.sequence(), nodeCount));
  }

  private static void deal(
      StreamWiring streams, Plan.Stream stream, Flow rows, ToLongFunction<BatchIndex> turn) {
    streams.route(
        stream,
        rows,
        _ ->
            (batch, chunk, stages) ->
                stages.get(Math.floorMod(turn.applyAsLong(batch), stages.size())).push(chunk));
  }

  /// A lone sender's batches may have any size, so it cuts its rows anew. They then form one lane,
  /// which is what the receivers count on. Batches start small, so that a few rows spread too.
  private static Flow inEvenBatches(
      QueryGraph graph, Plan.Stream stream, Flow input, int nodeCount) {
    Exchange ordered =
        graph.buffer(stream.input(), input, graph.settings.budget(), Route.Ending.ACCEPTS_PUSH);
    LongToIntFunction batchRows =
        rowsBefore ->
            Math.clamp(
                rowsBefore / BATCHES_PER_SHARE / nodeCount / Chunk.MAX_ROWS * Chunk.MAX_ROWS,
                Chunk.MAX_ROWS,
                MAX_BATCH_ROWS);
    Route batches =
        graph.add(
            new Route(
                1,
                _ -> new BlockScan(ordered.subscribe(ScanMode.CHUNK), batchRows, MAX_BATCH_BYTES)));
    batches.feeders.addAll(input.routes());
    return new Flow(batches, input.columns());
  }

  /// Gives every node its turn among consecutive numbers, and also among every so many of them,
  /// such as the lanes of the one node that holds most of a table.
  private static long digitSum(long number, int base) {
    long sum = 0;
    for (long rest = number; base > 1 && rest > 0; rest /= base) {
      sum += rest % base;
    }
    return sum;
  }
}
