package io.sluice.cluster.net;

import static java.util.Objects.requireNonNull;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.MessageCodec;
import io.sluice.engine.node.Transport;
import io.sluice.exchange.task.Caller;
import io.sluice.exec.query.NodeServices;
import io.sluice.plan.DeepStack;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One process's way to the others: one connection to each, which the lower id dials. Thread-safe.
///
/// Sending never waits. What is sent either arrives, in order, or [Receiver#lost] follows at both
/// ends. While there is no connection, sending raises 08006.
public final class Endpoint implements Transport, AutoCloseable {
  private static final int CORES_PER_EVENT_LOOP = 4;

  private final int member;
  private final long firstEpoch;
  private final Limits limits;
  private final Frames frames;
  private final Credentials credentials;
  private final EventLoopGroup loops =
      new MultiThreadIoEventLoopGroup(
          Math.ceilDiv(Runtime.getRuntime().availableProcessors(), CORES_PER_EVENT_LOOP),
          new DefaultThreadFactory("sluice-network", true),
          NioIoHandler.newFactory());
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .name("sluice-message-", 0)
              .stackSize(DeepStack.BYTES)
              .daemon()
              .factory());
  private final Map<Integer, Dialer> dialers = new HashMap<>();
  private volatile @Nullable Peers peers;
  private volatile Function<SegmentCopies.ReadPiece, byte[]> pieces =
      _ -> {
        throw new SluiceException(SqlState.UNDEFINED_FILE, "this process keeps no segments");
      };
  private boolean isClosed;

  /// @param calls the sealed interface of all the cluster's [Call]s, which every process must share
  public Endpoint(int member, long epoch, ClusterSecret secret, Class<?> calls, Limits limits) {
    this.member = member;
    this.limits = limits;
    firstEpoch = epoch;
    MessageCodec codec = new MessageCodec(calls, SegmentCopies.ReadPiece.class);
    frames = new Frames(codec, limits);
    credentials = new Credentials(secret, Credentials.versionOf(codec), limits);
  }

  public static Endpoint ofMember(int member, ClusterSecret secret, Class<?> calls) {
    return new Endpoint(member, 0, secret, calls, Limits.DEFAULT);
  }

  /// For one term of a coordinator, which dials every member and need not listen.
  public static Endpoint ofCoordinator(long epoch, ClusterSecret secret, Class<?> calls) {
    return new Endpoint(NodeServices.COORDINATOR, epoch, secret, calls, Limits.DEFAULT);
  }

  /// Comes before all else.
  ///
  /// @param memory is charged for the chunks that arrive
  public void start(Receiver receiver, MemoryAccount memory) {
    peers =
        new Peers(
            new Host(member, this, frames, receiver, piece -> pieces.apply(piece), memory, threads),
            limits,
            firstEpoch);
  }

  /// Returns the address, with the port that was chosen if it had none.
  public InetSocketAddress listen(InetSocketAddress address) {
    Port port = Port.bind(address);
    listen(port);
    return port.address();
  }

  /// Takes the port over.
  public void listen(Port port) {
    new Listener(started(), credentials, limits).listen(loops, port);
  }

  /// Names all the members. It keeps dialing those whose ids are above its own, and hangs up on any
  /// of those that is no longer named or has moved.
  public synchronized void keepConnected(Map<Integer, InetSocketAddress> members) {
    Map.copyOf(dialers)
        .forEach(
            (other, dialer) -> {
              if (!dialer.address().equals(members.get(other))) {
                dialers.remove(other);
                dialer.close();
              }
            });
    members.forEach(
        (other, address) -> {
          if (other > member && !isClosed) {
            dialers.computeIfAbsent(
                other, _ -> new Dialer(started(), credentials, limits, loops, other, address));
          }
        });
  }

  /// Returns whether it is connected.
  public boolean awaitPeer(int other, Duration timeout) {
    try {
      return started().await(other, timeout);
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    }
  }

  /// Those that are connected now, without this process.
  public Set<Integer> peers() {
    return started().connected();
  }

  /// Closes the present connection, if there is one. A new one may follow.
  public void disconnect(int other) {
    started().disconnect(other, Peer.name(member) + " has hung up");
  }

  /// The newest that it has seen.
  public long epoch() {
    return started().epoch();
  }

  /// Has a member cut off and refuse every coordinator before this epoch.
  public void raiseEpoch(long epoch) {
    started().raiseEpoch(epoch);
  }

  @Override
  public void tell(int other, Message.Notice notice) {
    started().get(other).send(Frames.Kind.NOTICE, 0, notice);
  }

  @Override
  public <R> R ask(int other, Message.Request<R> request) {
    return request(other, request).get();
  }

  @Override
  public <R> Supplier<R> request(int other, Message.Request<R> request) {
    return started().get(other).request(request);
  }

  public <R> R call(int other, Call<R> call) {
    return request(other, call).get();
  }

  /// Calls now. The result waits for the answer.
  public <R> Supplier<R> request(int other, Call<R> call) {
    return started().get(other).request(call);
  }

  /// Any failure comes through the result, and what depends on that runs off the event loops.
  public <R> CompletableFuture<R> callAsync(int other, Call<R> call) {
    try {
      return started().get(other).requestAsync(call);
    } catch (SluiceException failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  /// Loses every peer, and waits for what they asked for to end, for as long as silence may last.
  @Override
  public void close() {
    synchronized (this) {
      if (isClosed) {
        return;
      }
      isClosed = true;
    }
    CompletableFuture<?> ended =
        peers == null ? CompletableFuture.completedFuture(true) : started().close();
    keepConnected(Map.of());
    long patience = limits.silence().toNanos();
    loops.shutdownGracefully(0, patience, TimeUnit.NANOSECONDS).awaitUninterruptibly();
    var _ =
        ended
            .thenRun(threads::shutdown)
            .completeOnTimeout(null, patience, TimeUnit.NANOSECONDS)
            .join();
  }

  void serve(Function<SegmentCopies.ReadPiece, byte[]> reader) {
    pieces = reader;
  }

  private Peers started() {
    return requireNonNull(peers, "the endpoint has not been started");
  }
}
