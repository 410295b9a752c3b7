package io.sluice.cluster.net;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.node.Message;
import io.sluice.exec.query.NodeServices;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/// An endpoint on loopback that keeps what happens to it.
final class Station implements Receiver, AutoCloseable {
  static final ClusterSecret SECRET = ClusterSecret.of("the secret of the cluster under test");
  static final Duration PATIENCE = Duration.ofSeconds(30);
  static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  sealed interface TestCall<R> extends Call<R> {}

  record Echo(byte[] bytes) implements TestCall<byte[]> {}

  /// Is answered once the gate opens.
  record Wait() implements TestCall<Message.Done> {}

  record Divide() implements TestCall<Message.Done> {}

  final int id;
  final Endpoint endpoint;
  final InetSocketAddress address;
  final MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);
  final CompletableFuture<Boolean> gate = new CompletableFuture<>();
  volatile Consumer<Message.Notice> onNotice = _ -> {};

  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

  Station(int id) {
    this(id, Limits.DEFAULT);
  }

  Station(int id, Limits limits) {
    this(id, new Endpoint(id, 0, SECRET, TestCall.class, limits));
  }

  Station(int id, Endpoint endpoint) {
    this.id = id;
    this.endpoint = endpoint;
    endpoint.start(this, memory);
    address = endpoint.listen(ANY_PORT);
  }

  static Station coordinator(long epoch) {
    return new Station(
        NodeServices.COORDINATOR, Endpoint.ofCoordinator(epoch, SECRET, TestCall.class));
  }

  void dial(Station other) {
    endpoint.keepConnected(Map.of(other.id, other.address));
  }

  void connect(Station other) throws InterruptedException {
    dial(other);
    expect("connected " + other.id);
    other.expect("connected " + id);
  }

  Object next() throws InterruptedException {
    return requireNonNull(events.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS), "nothing happened");
  }

  void expect(Object... expected) throws InterruptedException {
    for (Object each : expected) {
      assertThat(next()).isEqualTo(each);
    }
  }

  void expectNothing() throws InterruptedException {
    assertThat(events.poll(100, TimeUnit.MILLISECONDS)).isNull();
  }

  @Override
  public void receive(int from, Message.Notice notice) {
    events.add(notice);
    onNotice.accept(notice);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <R> R answer(int from, Message.Request<R> request) {
    events.add(request);
    return (R) new Message.Usage(List.of(), from, 0);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <R> R answer(int from, Call<R> call) {
    return (R)
        switch ((TestCall<?>) call) {
          case Echo echo -> echo.bytes();
          case Divide _ ->
              throw new SluiceException(SqlState.DIVISION_BY_ZERO, "division by zero")
                  .hint("Do not.");
          case Wait _ -> {
            events.add("waiting");
            gate.join();
            events.add("waited");
            yield new Message.Done();
          }
        };
  }

  @Override
  public void connected(int member) {
    events.add("connected " + member);
  }

  @Override
  public void lost(int member) {
    events.add("lost " + member);
  }

  @Override
  public void deposed(long newerEpoch) {
    events.add("deposed by " + newerEpoch);
  }

  @Override
  public void close() {
    gate.complete(true);
    endpoint.close();
    assertThat(memory.usedBytes()).isZero();
  }
}
