package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeWriter;
import io.sluice.exchange.ScanMode;
import io.sluice.exec.spi.Stage;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/// The exchange's races, each under many controlled schedules with one to three permits.
class ScheduleIT {
  private static final int[][] PERMUTATIONS = {
    {0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}
  };

  /// With fewer permits than tasks, the last task starts only when another waits or ends.
  @Test
  void scenario34MinimumNeverSkipsWhateverOrderBatchesCloseIn() {
    Schedules.explore(
        3,
        (rig, variant) -> {
          int[] turnOfBatch = PERMUTATIONS[variant % PERMUTATIONS.length];
          List<Latch> turns = List.of(new Latch(), new Latch(), new Latch(), new Latch());
          turns.getFirst().open();
          Branch producer = rig.from(new Numbers(0, 1, 1, 1, 1).feed());
          producer.append(
              (task, next) ->
                  new RelayStage(next) {
                    private int turn = -1;

                    @Override
                    public void push(Chunk chunk) {
                      turn = turnOfBatch[Numbers.of(chunk).getFirst().intValue()];
                      turns.get(turn).await(task);
                      super.push(chunk);
                    }

                    @Override
                    public void updateMinBatchIndex(BatchIndex minimum) {
                      super.updateMinBatchIndex(minimum);
                      turns.get(turn + 1).open();
                    }
                  });
          Exchange exchange = rig.exchange(Budget.of(1024));
          BatchCollector direct = new BatchCollector();
          rig.ordered(
              new FanOut().add(Outlet.of(direct)).add(new ExchangeOutlet(exchange)), producer);
          Client client = new Client(exchange);
          rig.start();

          client.expectAll(3);
          rig.awaitTasks();
          Checks.equal(Numbers.range(0, 3), direct.rows(), "rows");
        });
  }

  /// Each chunk must arrive before the next event, which could otherwise hide a lost wake-up.
  @Test
  void scenario35IdleReservationRacesPublicationAndEnd() {
    Schedules.explore(
        3,
        (rig, variant) -> {
          Exchange exchange = rig.exchange(Rig.ONE_CHUNK);
          Client client = new Client(rig.buffer(Rig.ONE_CHUNK, rig.batchScan(exchange)));
          rig.start();

          int rowCount = variant % 4;
          ExchangeWriter writer = exchange.writer();
          for (int row = 0; row < rowCount; row++) {
            BatchIndex batch = new BatchIndex(0, row / 2 * 2L);
            writer.advance(batch);
            rig.write(writer, batch, row);
            Checks.that(client.fetch(), "a published chunk arrives");
          }
          writer.finish();
          client.expectAll(rowCount);
          rig.awaitTasks();
          Checks.equal(0L, rig.memory.usedBytes(), "bytes left before teardown");
        });
  }

  /// The first batch's `nextBatch` blocks until the other task has run to its end, so a minimum
  /// that moved too early would show.
  @Test
  void scenario36NextBatchBlocksAndThenUpdateMinBatchIndexBlocks() {
    Schedules.explore(
        2,
        (rig, _) -> {
          Latch otherTaskEnded = new Latch();
          Latch inSecondStep = new Latch();
          Latch resumed = new Latch();
          List<String> steps = new CopyOnWriteArrayList<>();
          Branch branch = rig.from(new Numbers(0, 1, 1, 1, 1).feed());
          branch.append(
              (task, next) ->
                  new RelayStage(next) {
                    private boolean leavesFirstBatch;

                    @Override
                    public void push(Chunk chunk) {
                      leavesFirstBatch = Numbers.of(chunk).contains(0L);
                      super.push(chunk);
                    }

                    @Override
                    public void nextBatch(BatchIndex batch) {
                      if (leavesFirstBatch) {
                        otherTaskEnded.await(task);
                        steps.add("nextBatch");
                      }
                      super.nextBatch(batch);
                    }

                    @Override
                    public void updateMinBatchIndex(BatchIndex minimum) {
                      if (leavesFirstBatch) {
                        leavesFirstBatch = false;
                        inSecondStep.open();
                        resumed.await(task);
                        steps.add("updateMinBatchIndex");
                      }
                      super.updateMinBatchIndex(minimum);
                    }

                    @Override
                    public void finish() {
                      super.finish();
                      otherTaskEnded.open();
                    }
                  });
          BatchCollector sink = new BatchCollector();
          rig.ordered(Outlet.of(sink), branch);
          rig.start();

          inSecondStep.awaitAsClient();
          Checks.equal(List.of("nextBatch"), steps, "steps");
          resumed.open();
          rig.awaitTasks();
          Checks.equal(List.of("nextBatch", "updateMinBatchIndex"), steps, "steps");
          Checks.equal(Numbers.range(0, 3), sink.rows(), "rows");
        });
  }

  @Test
  void scenario37SpoolReadRacesEvictionRetirementAndUnregistration() {
    Schedules.explore(
        2,
        (rig, variant) -> {
          // Segments of one chunk each, or of several.
          Exchange exchange = rig.exchange(variant % 2 == 0 ? Budget.of(1) : Rig.ONE_CHUNK);
          Client leaving = new Client(exchange);
          BatchCollector staying = new BatchCollector();
          rig.ordered(Outlet.of(staying), rig.batchScan(exchange));
          ExchangeWriter writer = exchange.writer();
          for (int row = 0; row < 3; row++) {
            rig.write(writer, new BatchIndex(0, row / 2), row);
            exchange.spoolDownTo(row == 1 ? 0 : Long.MAX_VALUE);
          }
          writer.finish();

          rig.start();
          rig.fork(() -> exchange.spoolDownTo(0));
          Thread reader = rig.fork(leaving::expectPrefixUntilStopped);
          leaving.close();
          Rig.join(reader);
          rig.awaitTasks();
          Checks.equal(Numbers.range(0, 3), staying.rows(), "rows");
        });
  }

  /// Tasks wait for room, input, credit, a block's turn, parallel jobs, a gate and a permit.
  @Test
  void scenario38CancellationArrivesAtEveryWait() {
    Schedules.explore(
        2,
        (rig, variant) -> {
          Branch producer = rig.from(new Numbers(0, 1, 2, 1).feed());
          producer.append(
              (task, next) -> {
                task.parallel(2, (_, helper) -> helper.checkpoint());
                return next;
              });
          Exchange outbox = rig.buffer(Rig.ONE_CHUNK, producer);
          Exchange inbox = rig.receive(Rig.ONE_CHUNK, 1, new Wire(rig, rig::fork), outbox);
          Branch reader =
              variant % 2 == 0
                  ? rig.batchScan(inbox)
                  : rig.from(new BlockScan(inbox.subscribe(ScanMode.CHUNK), 2));
          Client client =
              new Client(rig.buffer(Rig.ONE_CHUNK, reader, rig.from(new Numbers(3, 1, 1).feed())));
          rig.start();

          for (int fetch = 0; fetch < variant / 2 % 4; fetch++) {
            client.fetch();
          }
          rig.fork(variant / 8 % 2 == 0 ? rig::cancel : client::close);
          if (client.expectPrefixUntilStopped()) {
            Checks.equal(4, client.rows.size(), "rows before an end of stream");
          }
          rig.awaitTasks();
        });
  }

  @Test
  void scenario39ResetRacesALateReadAndALateFrame() {
    Schedules.explore(
        1,
        (rig, _) -> {
          Exchange outbox = rig.exchange(Rig.ONE_CHUNK);
          Exchange inbox = rig.receive(Rig.ONE_CHUNK, 1 << 20, new Wire(rig, rig::fork), outbox);
          Client old = new Client(inbox);
          ExchangeWriter oldWriter = inbox.writer();
          rig.write(oldWriter, BatchIndex.FIRST, 0);
          inbox.spoolDownTo(0);
          rig.write(outbox.writer(), BatchIndex.FIRST, 1);
          rig.write(outbox.writer(), BatchIndex.FIRST, 2);
          outbox.writer().finish();
          rig.start();
          rig.fork(old::expectPrefixUntilStopped);
          rig.fork(() -> inbox.spoolDownTo(0));

          inbox.reset();
          Client fresh = new Client(inbox);
          rig.fork(oldWriter::finish);
          ExchangeWriter writer = inbox.writer();
          rig.write(writer, BatchIndex.FIRST, 10);
          fresh.fetch();
          rig.write(writer, BatchIndex.FIRST, 11);
          writer.finish();
          Checks.equal(List.of(10L, 11L), fresh.fetchAll(), "rows of the new epoch");
        });
  }

  @Test
  void scenario40FullOutputSpoolsWhileTheOtherStarves() {
    Schedules.explore(
        2,
        (rig, variant) -> {
          List<Exchange> outputs =
              List.of(rig.exchange(Rig.ONE_CHUNK), rig.exchange(Rig.ONE_CHUNK));
          FanOut both = new FanOut();
          outputs.forEach(output -> both.add(new ExchangeOutlet(output)));
          rig.ordered(both, rig.from(new Numbers(0, 1, 2, 1, 1).feed()));
          Exchange full = outputs.get(variant % 2);
          Client late = new Client(full);
          Client starving = new Client(outputs.get(1 - variant % 2));
          rig.start();

          starving.expectAll(4);
          Checks.that(full.usage().spooledBytes() > 0, "the full output spools");
          late.expectAll(4);
          long bound = Rig.ONE_CHUNK.residentBytes() + 2 * Rig.CHUNK_BYTES;
          Checks.that(full.usage().peakBytes() <= bound, "the memory bound holds");
        });
  }

  @Test
  void scenario41DemandWakesTheUrgentTaskAsItParksOrGainsTheMinimum() {
    Schedules.explore(
        2,
        (rig, variant) -> {
          Exchange exchange =
              stalled(
                  rig,
                  rig.from(new Numbers(0, 1, 1, 2).feed()),
                  rig.from(new Numbers(3, 1, 2).feed()));
          Client client =
              new Client(variant % 2 == 0 ? exchange : stalled(rig, rig.batchScan(exchange)));
          rig.start();

          client.expectAll(5);
          rig.awaitTasks();
        });
  }

  /// The second branch drops the one chunk that needs no demand, so the client may starve without a
  /// break while the frontier changes hands.
  @Test
  void scenario41DemandPassesToTheNextBranchOfAUnion() {
    Schedules.explore(
        2,
        (rig, _) -> {
          Branch second = rig.batchScan(stalled(rig, rig.from(new Numbers(-1, 1, 2).feed())));
          second.append(
              (_, next) ->
                  new RelayStage(next) {
                    @Override
                    public void push(Chunk chunk) {
                      if (!Numbers.of(chunk).contains(-1L)) {
                        super.push(chunk);
                      }
                    }
                  });
          Branch first = rig.from(new Numbers(0, 1, 0, 0).feed());
          Client client = new Client(rig.buffer(Rig.ONE_CHUNK, first, second));
          rig.start();

          client.expectAll(1);
          rig.awaitTasks();
        });
  }

  /// The flowing stream's senders move only when a demand frame reaches them.
  @Test
  void scenario42OtherStreamsAndControlFramesFlowPastAStreamWithoutCredit() {
    Schedules.explore(
        2,
        (rig, variant) -> {
          Wire wire = new Wire(rig, rig::fork);
          Exchange blockedOutbox = rig.buffer(Rig.ONE_CHUNK, rig.from(new Numbers(0, 1, 3).feed()));
          Exchange blockedInbox = rig.receive(Rig.ONE_CHUNK, 1, wire, blockedOutbox);
          Client blocked = new Client(blockedInbox);
          Numbers numbers = new Numbers(0, 1, 1, 0, 1);
          Exchange withRows = stalled(rig, rig.from(numbers.feed(List.of(0, 2))));
          Exchange empty = stalled(rig, rig.from(numbers.feed(List.of(1))));
          Client flowing = new Client(rig.receive(Rig.ONE_CHUNK, 1, wire, empty, withRows));
          rig.start();

          flowing.expectAll(2);
          Checks.that(
              blockedInbox.usage().peakBytes() <= Rig.CHUNK_BYTES, "data waits for its credit");
          if (variant % 2 == 0) {
            blocked.expectAll(3);
          } else {
            blocked.close();
          }
          rig.awaitTasks();
        });
  }

  /// An exchange that a stalled reader keeps full, so that only demand gets a second chunk in.
  private static Exchange stalled(Rig rig, Branch... branches) {
    Exchange exchange = rig.buffer(Rig.ONE_CHUNK, branches);
    exchange.subscribe(ScanMode.CHUNK);
    return exchange;
  }

  /// Passes every call on. Unlike a `ForwardingStage`, it lets a test step into each.
  private static class RelayStage implements Stage {
    private final Stage next;

    RelayStage(Stage next) {
      this.next = next;
    }

    @Override
    public void push(Chunk chunk) {
      next.push(chunk);
    }

    @Override
    public void nextBatch(BatchIndex batch) {
      next.nextBatch(batch);
    }

    @Override
    public void updateMinBatchIndex(BatchIndex minimum) {
      next.updateMinBatchIndex(minimum);
    }

    @Override
    public void finish() {
      next.finish();
    }
  }
}
