package io.sluice.cluster.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Transport;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.link.Frame;
import io.sluice.exec.query.Contribution;
import io.sluice.exec.query.LinkId;
import io.sluice.exec.query.NodeServices;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class EndpointTest {
  private static final Limits ENCRYPTED = new Limits(1 << 24, Station.PATIENCE, 8, true);

  static SluiceException failure(Runnable action) {
    return (SluiceException) catchThrowable(action::run);
  }

  static Message.Notice numbered(long... numbers) {
    return new Message.DropSegments(Arrays.stream(numbers).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void messagesOfAnySizeArriveWholeAndInOrder(boolean encrypts) throws Exception {
    try (Station a = new Station(0);
        Station b = new Station(1, encrypts ? ENCRYPTED : Limits.DEFAULT)) {
      a.connect(b);
      for (Station[] way : new Station[][] {{a, b}, {b, a}, {a, a}}) {
        Endpoint from = way[0].endpoint;
        Station to = way[1];
        LongStream.range(0, 2000).forEach(i -> from.tell(to.id, numbered(i)));
        assertThat(from.ask(to.id, new Message.Finish(2, true)).peakBytes()).isEqualTo(way[0].id);
        for (int i = 0; i < 2000; i++) {
          to.expect(numbered(i));
        }
        to.expect(new Message.Finish(2, true));
        for (int size : new int[] {0, 1, 70_000, 3 << 20}) {
          byte[] bytes = new byte[size];
          new Random(size).nextBytes(bytes);
          assertThat(Arrays.mismatch(from.call(to.id, new Station.Echo(bytes)), bytes))
              .isEqualTo(-1);
        }
      }
    }
  }

  @Test
  void requestsRunBesideEachOtherAndKeepTheirErrors() throws Exception {
    try (Station a = new Station(0);
        Station b = new Station(1)) {
      a.connect(b);
      List<CompletableFuture<Message.Done>> waits =
          Stream.generate(() -> a.endpoint.callAsync(1, new Station.Wait())).limit(3).toList();
      b.expect("waiting", "waiting", "waiting");
      assertThat(failure(() -> a.endpoint.call(1, new Station.Divide())).report())
          .isEqualTo(
              new SluiceException.Report(
                  SqlState.DIVISION_BY_ZERO, "division by zero", -1, null, null, "Do not."));
      b.gate.complete(true);
      waits.forEach(each -> assertThat(each.join()).isEqualTo(new Message.Done()));
    }
  }

  @Test
  void aLongStartHoldsUpOnlyItsOwnFinish() throws Exception {
    try (Station coordinator = Station.coordinator(1);
        Station node = new Station(0)) {
      coordinator.connect(node);
      node.onNotice =
          notice -> {
            if (notice instanceof Message.Start) {
              node.gate.join();
            }
          };
      coordinator.endpoint.tell(0, new Message.Start(2));
      node.expect(new Message.Start(2));
      Supplier<Message.Usage> finished =
          coordinator.endpoint.request(0, new Message.Finish(2, false));
      coordinator.endpoint.tell(0, numbered(7));
      node.expect(numbered(7));
      node.expectNothing();
      node.gate.complete(true);
      var _ = finished.get();
      node.expect(new Message.Finish(2, false));
    }
  }

  @Test
  void aStartIsAbortedWhenItsCoordinatorIsLost() throws Exception {
    try (Station coordinator = Station.coordinator(1);
        Station node = new Station(0)) {
      coordinator.connect(node);
      node.onNotice =
          notice -> {
            var _ = notice instanceof Message.Start ? node.gate.join() : node.gate.complete(true);
          };
      coordinator.endpoint.tell(0, new Message.Start(2));
      node.expect(new Message.Start(2));
      coordinator.endpoint.close();
      node.expect(
          new Message.Abort(2, Transport.lost(NodeServices.COORDINATOR).report()), "lost -1");
    }
  }

  @Test
  void aLossFailsWhatWaitsAndIsToldAfterWhatWasAskedAndBeforeTheNextConnection() throws Exception {
    try (Station a = new Station(0);
        Station b = new Station(1)) {
      assertThat(failure(() -> a.endpoint.tell(1, numbered(0))).state())
          .isEqualTo(SqlState.CONNECTION_FAILURE);
      a.connect(b);
      Supplier<Message.Done> answer = a.endpoint.request(1, new Station.Wait());
      b.expect("waiting");
      b.endpoint.disconnect(0);
      assertThat(
              failure(
                      () -> {
                        var _ = answer.get();
                      })
                  .state())
          .isEqualTo(SqlState.CONNECTION_FAILURE);
      a.expect("lost 1");
      b.expectNothing();
      assertThat(failure(() -> b.endpoint.tell(0, numbered(1))).state())
          .isEqualTo(SqlState.CONNECTION_FAILURE);
      b.gate.complete(true);
      b.expect("waited", "lost 0", "connected 0");
      a.expect("connected 1");
      a.endpoint.keepConnected(Map.of());
      b.expect("lost 0");
      b.expectNothing();
    }
  }

  @Test
  void aMemberCutsOffAndRefusesOlderCoordinators() throws Exception {
    try (Station node = new Station(0);
        Station old = Station.coordinator(4);
        Station next = Station.coordinator(5)) {
      old.connect(node);
      node.onNotice = _ -> node.gate.join();
      old.endpoint.tell(0, numbered(1));
      old.endpoint.tell(0, numbered(2));
      node.expect(numbered(1));
      next.dial(node);
      old.expect("lost 0", "deposed by 5");
      node.gate.complete(true);
      node.expect("lost -1", "connected -1");
      next.expect("connected 0");
      assertThat(node.endpoint.epoch()).isEqualTo(5);
      assertThat(failure(() -> old.endpoint.tell(0, numbered(3))).state())
          .isEqualTo(SqlState.CONNECTION_FAILURE);
      node.endpoint.raiseEpoch(9);
      next.expect("lost 0", "deposed by 9");
      node.expect("lost -1");
      node.expectNothing();
    }
  }

  @Test
  void aChunkBeyondTheMemoryLimitFailsItsQueryAndNotTheConnection() throws Exception {
    try (Station coordinator = Station.coordinator(1);
        Station node = new Station(0)) {
      coordinator.connect(node);
      node.memory.setLimitBytes(1000);
      SealedChunk chunk =
          SealedChunk.copyOf(
              new Chunk(new Vector[] {new LongVector(new long[2000], null)}, 2000),
              coordinator.memory);
      coordinator.endpoint.tell(
          0,
          new Message.StreamFrame(
              7, new LinkId(0, -1, 0), new Frame.Data(0, 0, BatchIndex.FIRST, chunk)));
      chunk.release();
      Message.Failed failed = (Message.Failed) coordinator.next();
      assertThat(failed.query()).isEqualTo(6);
      assertThat(failed.cause().state()).isEqualTo(SqlState.OUT_OF_MEMORY);
      coordinator.endpoint.tell(0, numbered(1));
      node.expect(numbered(1));
    }
  }

  @Test
  void aReceiverThatFallsBehindStopsReadingAndItsSenderHoldsOnlySoMuch() throws Exception {
    Limits limits = new Limits(8 << 20, Station.PATIENCE, 8, false);
    try (Station a = new Station(0, limits);
        Station b = new Station(1, limits)) {
      a.connect(b);
      b.onNotice = _ -> b.gate.join();
      Message.Notice megabyte =
          new Message.Contribute(
              0, new Contribution(new Contribution.Topic(0, ""), 0, new byte[1 << 20]));
      a.endpoint.tell(1, megabyte);
      SluiceException failure =
          failure(
              () -> {
                for (int sent = 0; sent < 150; sent++) {
                  a.endpoint.tell(1, megabyte);
                  LockSupport.parkNanos(2_000_000);
                }
              });
      assertThat(failure.report().detail()).contains("does not read");
      b.gate.complete(true);
      while (!b.next().equals("lost 0")) {}
    }
  }

  @Test
  void aMessageBeyondTheLimitIsRefusedByItsSenderOrElseByItsReceiver() throws Exception {
    try (Station a = new Station(0);
        Station b = new Station(1, new Limits(4096, Station.PATIENCE, 8, false))) {
      a.connect(b);
      assertThat(failure(() -> b.endpoint.call(0, new Station.Echo(new byte[5000]))).state())
          .isEqualTo(SqlState.PROGRAM_LIMIT_EXCEEDED);
      assertThat(b.endpoint.call(0, new Station.Echo(new byte[4000]))).hasSize(4000);
      assertThat(failure(() -> a.endpoint.call(1, new Station.Echo(new byte[5000]))).state())
          .isEqualTo(SqlState.CONNECTION_FAILURE);
      a.expect("lost 1", "connected 1");
      assertThat(a.endpoint.call(1, new Station.Echo(new byte[1]))).hasSize(1);
    }
  }
}
