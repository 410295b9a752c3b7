package io.sluice.exec.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeWriter;
import io.sluice.exec.spi.ForwardingStage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Pipelines joined by links, on plain threads.
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LinkTest {
  private static final String SHAPES = "io.sluice.exec.pipeline.Shape#all";

  @ParameterizedTest
  @MethodSource(SHAPES)
  void scenario29GatherKeepsLaneOrderWithOneSlowAndOneEmptySender(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = shape.numbers(0);
      Branch slow = rig.from(numbers.feed(everyOther(0)));
      slow.append(
          (_, following) ->
              new ForwardingStage(following) {
                @Override
                public void push(Chunk chunk) {
                  LockSupport.parkNanos(100_000);
                  next.push(chunk);
                }
              });
      Exchange gathered =
          rig.receive(
              shape.budget(),
              shape.budgetBytes(),
              wire(rig, shape),
              rig.buffer(shape.budget(), slow),
              rig.buffer(shape.budget(), rig.from(numbers.feed(List.of()))),
              rig.buffer(shape.budget(), rig.from(numbers.feed(everyOther(1)))));
      BatchCollector sink = new BatchCollector();
      rig.ordered(Outlet.of(sink), rig.batchScan(gathered));
      rig.start();

      rig.awaitTasks();
      assertThat(sink.rows()).isEqualTo(Numbers.range(0, numbers.end()));
    }
  }

  /// The merge needs a row of the sparse destination long before it has read the dense one's.
  @ParameterizedTest
  @MethodSource(SHAPES)
  void scenario30SkewedRedistributeIntoSortedGatherCompletesOnTinyCredit(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = shape.numbers(0);
      Wire wire = wire(rig, shape);
      long rareEvery = 37L * shape.rowsPerChunk();
      FanOut.Router skewed =
          (_, chunk, stages) ->
              stages.get(Numbers.of(chunk).getFirst() % rareEvery == 0 ? 1 : 0).push(chunk);
      List<FanOut> senders = List.of(new FanOut(_ -> skewed), new FanOut(_ -> skewed));
      List<Client> runs = new ArrayList<>();
      for (int destination = 0; destination < 2; destination++) {
        Exchange[] outboxes = {rig.exchange(shape.budget()), rig.exchange(shape.budget())};
        senders.get(0).add(new ExchangeOutlet(outboxes[0]));
        senders.get(1).add(new ExchangeOutlet(outboxes[1]));
        Exchange received = rig.receive(shape.budget(), 1, wire, outboxes);
        Exchange run = rig.buffer(shape.budget(), rig.batchScan(received));
        runs.add(new Client(rig.receive(shape.budget(), 1, wire, run)));
      }
      rig.ordered(senders.get(0), rig.from(numbers.feed(everyOther(0))));
      rig.ordered(senders.get(1), rig.from(numbers.feed(everyOther(1))));
      rig.start();

      assertThat(merge(runs)).isEqualTo(Numbers.range(0, numbers.end()));
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void scenario31BroadcastSpoolsTheBacklogOfAStalledReader(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = shape.numbers(0);
      Budget budget = Budget.of(1024);
      Wire wire = wire(rig, shape);
      Exchange outbox = rig.buffer(budget, rig.from(numbers.feed()));
      Exchange stalledInbox = rig.receive(budget, 512, wire, outbox);
      Client stalled = new Client(stalledInbox);
      Client first = new Client(rig.receive(budget, 512, wire, outbox));
      Client second = new Client(rig.receive(budget, 512, wire, outbox));
      rig.start();

      List<Long> expected = Numbers.range(0, numbers.end());
      Thread other = rig.fork(second::fetchAll);
      assertThat(first.fetchAll()).isEqualTo(expected);
      Rig.join(other);
      assertThat(second.rows).isEqualTo(expected);
      assertThat(outbox.usage().spooledBytes()).isPositive();
      assertThat(stalledInbox.usage().spooledBytes()).isZero();
      assertThat(stalled.fetchAll()).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void receiverThatLeavesStopsTheSender(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Exchange outbox = rig.buffer(Rig.ONE_CHUNK, rig.from(shape.numbers(0).feed()));
      Client client = new Client(rig.receive(Rig.ONE_CHUNK, 1, wire(rig, shape), outbox));
      rig.start();

      assertThat(client.fetch()).isTrue();
      client.close();
      rig.awaitTasks();
      assertThat(client.rows).isEqualTo(Numbers.range(0, shape.rowsPerChunk()));
    }
  }

  @Test
  void creditBoundsTheMemoryOfChunksWithOneRow() {
    try (Rig rig = new Rig(1, 1)) {
      Budget budget = Budget.of(32 << 10);
      Exchange outbox = rig.exchange(budget);
      Exchange inbox =
          rig.receive(budget.waitingAt(16 << 10), 16 << 10, new Wire(rig, Runnable::run), outbox);
      Client client = new Client(inbox);
      rig.start();

      ExchangeWriter writer = outbox.writer();
      for (int row = 0; row < 1000; row++) {
        rig.write(writer, BatchIndex.FIRST, row);
      }
      writer.finish();
      assertThat(client.fetchAll()).isEqualTo(Numbers.range(0, 1000));
      assertThat(inbox.usage().peakBytes()).isLessThanOrEqualTo(budget.publishedBytes());
    }
  }

  /// Frames travel on threads of their own, or on the thread that sends them.
  private static Wire wire(Rig rig, Shape shape) {
    return new Wire(rig, shape.seed() % 2 == 0 ? rig::fork : Runnable::run);
  }

  private static List<Integer> everyOther(int firstMorsel) {
    return IntStream.range(0, Shape.MORSEL_COUNT / 2).mapToObj(i -> firstMorsel + 2 * i).toList();
  }

  /// Takes whole chunks, since each holds consecutive numbers.
  private static List<Long> merge(List<Client> runs) {
    List<Long> merged = new ArrayList<>();
    List<Client> open = new ArrayList<>(runs);
    open.removeIf(run -> !run.fetch());
    while (!open.isEmpty()) {
      Client least = Collections.min(open, Comparator.comparing(run -> run.rows.getFirst()));
      merged.addAll(least.rows);
      least.rows.clear();
      if (!least.fetch()) {
        open.remove(least);
      }
    }
    return merged;
  }
}
