package io.sluice.exec.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeReader;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Signal;
import io.sluice.exchange.task.Caller;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Pipelines over exchanges, on plain threads.
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PipelineTest {
  private static final String SHAPES = "io.sluice.exec.pipeline.Shape#all";

  @ParameterizedTest
  @MethodSource(SHAPES)
  void unionReachesTheClientInOrderThroughNestedExchanges(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers left = shape.numbers(0);
      Numbers right = shape.numbers(left.end());
      Exchange first = rig.buffer(shape.budget(), rig.from(left.feed()), rig.from(right.feed()));
      Exchange second = rig.buffer(shape.budget(), rig.batchScan(first));
      Exchange third = rig.buffer(shape.budget(), rig.batchScan(second));
      Client client = new Client(third);
      rig.start();

      assertThat(client.fetchAll()).isEqualTo(Numbers.range(0, right.end()));
      rig.awaitTasks();
      assertThat(rig.memory.usedBytes()).isZero();
      assertThat(third.usage().rangeCount()).isZero();
      List.of(first, second, third).forEach(shape::assertBoundHeld);
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void limitGivesItsRowsAndStopsEverythingUpstream(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = shape.numbers(0);
      long offset = numbers.end() / 5;
      long count = numbers.end() / 3;
      Exchange first = rig.buffer(shape.budget(), rig.from(numbers.feed()));
      Exchange second = rig.buffer(shape.budget(), rig.batchScan(first));
      BatchCollector sink = new BatchCollector();
      Source limited = new ChunkScan(second.subscribe(ScanMode.CHUNK), offset, count);
      rig.ordered(Outlet.of(sink), rig.from(limited, 1));
      rig.start();

      rig.awaitTasks();
      assertThat(sink.rows()).isEqualTo(Numbers.range(offset, offset + count));
      assertThat(rig.memory.usedBytes()).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void unorderedChunkScansGiveEachRowOnce(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers left = shape.numbers(0);
      Numbers right = shape.numbers(left.end());
      Exchange first = rig.exchange(shape.budget());
      rig.unordered(new ExchangeOutlet(first), rig.from(left.feed()), rig.from(right.feed()));
      Exchange second =
          rig.buffer(shape.budget(), rig.from(new ChunkScan(first.subscribe(ScanMode.CHUNK))));
      Client client = new Client(second);
      rig.start();

      assertThat(client.fetchAll().stream().sorted().toList())
          .isEqualTo(Numbers.range(0, right.end()));
      List.of(first, second).forEach(shape::assertBoundHeld);
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void directBufferedAndHeldConsumersShareOneProducer(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = shape.numbers(0);
      Exchange shared = rig.exchange(shape.budget());
      Branch direct = new Branch(1);
      FanOut consumers = new FanOut().add(direct).add(new ExchangeOutlet(shared));
      Gate produced = rig.ordered(consumers, rig.from(numbers.feed()));
      Branch held = rig.after(produced, rig.from(new BatchScan(shared.hold(ScanMode.BATCH))));
      Exchange result = rig.buffer(shape.budget(), direct, rig.batchScan(shared), held);
      Client client = new Client(result);
      rig.start();

      assertThat(client.fetchAll()).isEqualTo(repeated(3, Numbers.range(0, numbers.end())));
      List.of(shared, result).forEach(shape::assertBoundHeld);
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void unionOfOneExchangeWithItselfSpoolsForTheLaterBranch(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = shape.numbers(0);
      Exchange shared = rig.buffer(shape.budget(), rig.from(numbers.feed()));
      Client client =
          new Client(rig.buffer(shape.budget(), rig.batchScan(shared), rig.batchScan(shared)));
      rig.start();

      assertThat(client.fetchAll()).isEqualTo(repeated(2, Numbers.range(0, numbers.end())));
      shape.assertBoundHeld(shared);
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void producerGoesOnForOneConsumerAfterAnotherLeaves(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = shape.numbers(0);
      Branch leaving = new Branch(1);
      Branch staying = new Branch(1);
      rig.ordered(new FanOut().add(leaving).add(staying), rig.from(numbers.feed()));
      Client early = new Client(rig.buffer(shape.budget(), leaving));
      Client late = new Client(rig.buffer(shape.budget(), staying));
      rig.start();

      assertThat(early.fetch()).isTrue();
      early.close();
      assertThat(late.fetchAll()).isEqualTo(Numbers.range(0, numbers.end()));
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void relayKeepsTheProducersIndexes(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = new Numbers(0, shape.rowsPerChunk(), 1, 2, 1, 0, 3, 1);
      Exchange first = rig.buffer(shape.budget(), rig.from(numbers.feed(List.of(1, 3, 4))));
      Exchange second =
          rig.buffer(shape.budget(), rig.from(new BatchScan(first.subscribe(ScanMode.RELAY))));
      Caller caller = new Caller();
      ExchangeReader reader = second.subscribe(ScanMode.CHUNK).newReader(caller);
      rig.start();

      List<Integer> lanes = new ArrayList<>();
      while (reader.next(caller::await) == Signal.CHUNK) {
        lanes.add(reader.producerBatch().lane());
      }
      assertThat(lanes).containsExactly(1, 1, 4, 4, 4);
    }
  }

  @ParameterizedTest
  @MethodSource(SHAPES)
  void blocksAreFullAndAppendedInOrder(Shape shape) {
    try (Rig rig = shape.newRig()) {
      Numbers numbers = shape.numbers(0);
      BlockList file = new BlockList(shape.random().nextInt(1, 5 * shape.rowsPerChunk()));
      Exchange exchange = rig.buffer(shape.budget(), rig.from(numbers.feed()));
      Source blocks = new BlockScan(exchange.subscribe(ScanMode.CHUNK), file.rowsPerBlock());
      rig.ordered(Outlet.of(new BlockSink(file.rowsPerBlock(), file::newBlock)), rig.from(blocks));
      rig.start();

      rig.awaitTasks();
      file.checkHolds(numbers.end());
    }
  }

  @Test
  void jobsEndBeforeTheCallThatFailedUnwinds() {
    CountDownLatch helperStarted = new CountDownLatch(1);
    CountDownLatch callerFailed = new CountDownLatch(1);
    List<String> events = new CopyOnWriteArrayList<>();
    Sink sink =
        new Sink() {
          @Override
          public Stage newStage(TaskContext task) {
            return _ -> {};
          }

          @Override
          public void finish(TaskContext caller) {
            try {
              caller.parallel(2, (_, task) -> runJob(task == caller));
            } finally {
              events.add("unwound");
            }
          }

          private void runJob(boolean isCaller) {
            if (isCaller) {
              await(helperStarted);
              callerFailed.countDown();
              throw new IllegalStateException("the caller's job");
            }
            helperStarted.countDown();
            await(callerFailed);
            LockSupport.parkNanos(20_000_000);
            events.add("job ended");
          }
        };
    try (Rig rig = new Rig(2, 2)) {
      rig.unordered(Outlet.of(sink), rig.from(new Numbers(0, 1, 1).feed()));
      rig.start();

      rig.awaitTasks();
      assertThat(events).containsExactly("job ended", "unwound");
      assertThat(rig.takeFailures()).singleElement().isInstanceOf(IllegalStateException.class);
    }
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException interrupted) {
      throw new AssertionError(interrupted);
    }
  }

  private static List<Long> repeated(int times, List<Long> rows) {
    return Collections.nCopies(times, rows).stream().flatMap(List::stream).toList();
  }
}
