package io.sluice.cluster.net;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.DecoderException;
import io.sluice.data.error.SluiceException;
import io.sluice.engine.node.Transport;
import io.sluice.exec.query.NodeServices;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One connection to one process, from its handshake until all that it brought has ended. It never
/// opens again. Thread-safe.
final class Peer {
  private record Answer(ByteBuffer message, boolean isFailure) {}

  private final Host host;
  private final int member;
  private final Line line;
  private final Lane lane;
  private final AtomicLong requestCount = new AtomicLong();
  private final Map<Long, CompletableFuture<Answer>> awaited = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable String> whyClosed = new AtomicReference<>();
  private final CompletableFuture<Peer> ended = new CompletableFuture<>();

  /// @param onEnd runs once the receiver has been told of the loss
  Peer(Host host, int member, Line line, Consumer<Peer> onEnd) {
    this.host = host;
    this.member = member;
    this.line = line;
    lane =
        new Lane(
            host.threads(),
            line,
            new Delivery(
                host,
                this,
                () -> {
                  onEnd.accept(this);
                  ended.complete(this);
                }));
  }

  static String name(int member) {
    return member == NodeServices.COORDINATOR
        ? "the coordinator"
        : "node " + Transport.nameOf(member);
  }

  static String describe(Throwable failure) {
    Throwable cause =
        failure instanceof DecoderException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    return Objects.requireNonNullElseGet(cause.getMessage(), cause::toString);
  }

  static SluiceException lost(int member, @Nullable String why) {
    return why == null
        ? Transport.lost(member)
        : Transport.lost(member).detail("The cause: " + why + ".");
  }

  int member() {
    return member;
  }

  void open() {
    lane.open();
  }

  @Nullable String whyClosed() {
    return whyClosed.get();
  }

  boolean isOpen() {
    return whyClosed() == null;
  }

  CompletableFuture<Peer> ended() {
    return ended;
  }

  void send(Frames.Kind kind, long number, Object message) {
    if (isOpen()) {
      line.send(host.frames().encode(kind, number, message));
    }
    if (!isOpen()) {
      throw lost(member, whyClosed());
    }
  }

  /// Nothing but the answer or the loss of the peer ends the wait, since a request that was given
  /// up could be overtaken by the one that cleans up after it.
  <R> Supplier<R> request(Object request) {
    CompletableFuture<Answer> answer = post(request);
    return () -> read(answer);
  }

  /// The result completes off the event loop.
  <R> CompletableFuture<R> requestAsync(Object request) {
    CompletableFuture<Answer> answer = post(request);
    return answer.handleAsync((_, _) -> read(answer), host.threads());
  }

  /// Takes the frame over. Answers pass the lane by, so that no notice holds up whoever waits.
  void accept(ByteBuf frame) {
    try {
      Frames.Kind kind = Frames.kind(frame);
      switch (kind) {
        case HEARTBEAT -> {}
        case NOTICE, REQUEST -> lane.add(frame.retain());
        case ANSWER, FAILURE -> {
          ByteBuffer message = Frames.message(frame);
          Answer answer =
              new Answer(
                  ByteBuffer.allocate(message.remaining()).put(message).flip(),
                  kind == Frames.Kind.FAILURE);
          CompletableFuture<Answer> waiter = awaited.remove(Frames.number(frame));
          if (waiter != null) {
            waiter.complete(answer);
          }
        }
      }
    } finally {
      frame.release();
    }
  }

  void close(String why) {
    if (whyClosed.compareAndSet(null, why)) {
      lane.close();
      line.close();
      awaited.values().forEach(waiter -> waiter.cancel(false));
    }
  }

  private CompletableFuture<Answer> post(Object request) {
    long number = requestCount.incrementAndGet();
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    awaited.put(number, answer);
    try {
      send(Frames.Kind.REQUEST, number, request);
      return answer;
    } catch (RuntimeException | Error failure) {
      awaited.remove(number);
      throw failure;
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A request declares its answer.
  private <R> R read(CompletableFuture<Answer> awaitedAnswer) {
    Answer answer;
    try {
      answer = awaitedAnswer.join();
    } catch (CancellationException _) {
      throw lost(member, whyClosed());
    }
    Object value = host.frames().decode(answer.message(), host.memory());
    if (answer.isFailure()) {
      throw new SluiceException((SluiceException.Report) value, null);
    }
    return (R) value;
  }
}
