package io.sluice.cluster.net;

import io.netty.buffer.ByteBuf;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Roster;
import io.sluice.engine.node.Transport;
import io.sluice.exchange.link.Frame;
import io.sluice.exec.query.NodeServices;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Decodes one peer's notices and requests, and hands them to the process's [Receiver].
final class Delivery implements Lane.Handler {
  private static final System.Logger LOG = System.getLogger(Delivery.class.getName());

  private final Host host;
  private final Peer peer;
  private final Runnable onEnd;

  /// The queries whose `Start` has not returned yet.
  private final Map<Long, CompletableFuture<Boolean>> starting = new ConcurrentHashMap<>();

  Delivery(Host host, Peer peer, Runnable onEnd) {
    this.host = host;
    this.peer = peer;
    this.onEnd = onEnd;
  }

  @Override
  public void opened() {
    if (!isOwn()) {
      logFailure(() -> host.receiver().connected(peer.member()));
    }
  }

  @Override
  public @Nullable Runnable take(ByteBuf frame) {
    try {
      if (Frames.kind(frame) == Frames.Kind.REQUEST) {
        return request(
            Frames.number(frame), host.frames().decode(Frames.message(frame), host.memory()));
      }
      Message.Notice notice = decodeNotice(Frames.message(frame));
      if (notice instanceof Message.Start start) {
        return start(start);
      }
      if (notice != null) {
        deliver(notice);
      }
    } catch (RuntimeException | Error failure) {
      // To go on would leave a gap.
      peer.close(Peer.describe(failure));
    }
    return null;
  }

  /// Nobody is left to stop a query that runs inside its `Start`.
  @Override
  public void closing() {
    starting
        .keySet()
        .forEach(
            query -> deliver(new Message.Abort(query, Transport.lost(peer.member()).report())));
  }

  @Override
  public void ended() {
    if (!isOwn()) {
      logFailure(() -> host.receiver().lost(peer.member()));
    }
    onEnd.run();
  }

  /// Returns null for a chunk that `memory_limit` refuses, which fails its query alone.
  private Message.@Nullable Notice decodeNotice(ByteBuffer message) {
    try {
      return (Message.Notice) host.frames().decode(message, host.memory());
    } catch (SluiceException failure) {
      if (failure.state() != SqlState.OUT_OF_MEMORY) {
        throw failure;
      }
      // Only the message can tell whose it is.
      Message.Notice notice =
          (Message.Notice) host.frames().decode(message, MemoryAccount.root(Long.MAX_VALUE));
      release(notice);
      fail(notice, failure);
      return null;
    }
  }

  private Runnable start(Message.Start start) {
    CompletableFuture<Boolean> returned = new CompletableFuture<>();
    starting.put(start.query(), returned);
    return () -> {
      if (peer.isOpen()) {
        deliver(start);
      }
      starting.remove(start.query());
      returned.complete(true);
    };
  }

  private Runnable request(long number, Object request) {
    CompletableFuture<Boolean> start =
        request instanceof Message.Finish finish ? starting.get(finish.query()) : null;
    return () -> {
      if (start != null) {
        start.join();
      }
      try {
        peer.send(Frames.Kind.ANSWER, number, answer(request));
      } catch (RuntimeException | Error failure) {
        refuse(number, SluiceException.from(failure));
      }
    };
  }

  private Object answer(Object request) {
    return switch (request) {
      case SegmentCopies.ReadPiece piece -> host.pieces().apply(piece);
      case Call<?> call -> host.receiver().answer(peer.member(), call);
      default -> host.receiver().answer(peer.member(), (Message.Request<?>) request);
    };
  }

  private void refuse(long number, SluiceException cause) {
    if (cause.state() == SqlState.INTERNAL_ERROR) {
      LOG.log(System.Logger.Level.ERROR, "a request failed", cause);
    }
    try {
      peer.send(Frames.Kind.FAILURE, number, cause.report());
    } catch (RuntimeException | Error failure) {
      peer.close(Peer.describe(failure));
    }
  }

  private void deliver(Message.Notice notice) {
    try {
      host.receiver().receive(peer.member(), notice);
    } catch (RuntimeException | Error failure) {
      fail(notice, SluiceException.from(failure));
    } finally {
      release(notice);
    }
  }

  /// A notice's sender does not wait, so its failure goes to the coordinator of its query.
  private void fail(Message.Notice notice, SluiceException cause) {
    switch (notice) {
      case Message.Start start -> failQuery(start.query(), cause);
      case Message.StreamFrame frame -> failQuery(frame.query(), cause);
      case Message.Contribute contribution -> failQuery(contribution.query(), cause);
      default -> LOG.log(System.Logger.Level.WARNING, "a notice failed", cause);
    }
  }

  private void failQuery(long query, SluiceException cause) {
    Message.Failed failed = new Message.Failed(Roster.idOnCoordinator(query), cause.report());
    logFailure(() -> host.transport().tell(NodeServices.COORDINATOR, failed));
  }

  private static void release(Message.Notice notice) {
    if (notice instanceof Message.StreamFrame(_, _, Frame.Data data)) {
      data.chunk().release();
    }
  }

  private static void logFailure(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | Error failure) {
      if (SluiceException.from(failure).state() != SqlState.CONNECTION_FAILURE) {
        LOG.log(System.Logger.Level.WARNING, "a peer's event could not be handled", failure);
      }
    }
  }

  private boolean isOwn() {
    return peer.member() == host.member();
  }
}
