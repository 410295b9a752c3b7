package io.sluice.cluster.net;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.sluice.exec.query.NodeServices;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An endpoint's connections, at most one for each member, and the newest epoch that it knows.
/// Thread-safe. Whoever admits a connection holds this object's lock from check to [#add].
final class Peers {
  private static final System.Logger LOG = System.getLogger(Peers.class.getName());

  private final Host host;
  private final Limits limits;
  private final Map<Integer, Peer> byMember = new ConcurrentHashMap<>();
  private final Map<Integer, String> troubles = new ConcurrentHashMap<>();
  private volatile Peer own;
  private long epoch;
  private boolean isClosed;

  Peers(Host host, Limits limits, long epoch) {
    this.host = host;
    this.limits = limits;
    this.epoch = epoch;
    own = newOwn();
    own.open();
  }

  Host host() {
    return host;
  }

  /// Raises 08006 if there is none.
  Peer get(int member) {
    Peer peer = member == host.member() ? own : byMember.get(member);
    if (peer == null) {
      throw Peer.lost(member, troubles.get(member));
    }
    return peer;
  }

  /// It may be closed, and waiting for its work to end.
  @Nullable Peer find(int member) {
    return byMember.get(member);
  }

  Set<Integer> connected() {
    return byMember.values().stream()
        .filter(Peer::isOpen)
        .map(Peer::member)
        .collect(Collectors.toUnmodifiableSet());
  }

  synchronized boolean await(int member, Duration timeout) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (member != host.member() && !connected().contains(member)) {
      long left = deadline - System.nanoTime();
      if (left <= 0 || isClosed) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return true;
  }

  synchronized long epoch() {
    return epoch;
  }

  /// The coordinator that is connected never has a newer epoch than this member knows.
  synchronized void raiseEpoch(long newer) {
    if (newer > epoch) {
      epoch = newer;
      disconnect(NodeServices.COORDINATOR, "a newer coordinator has taken over");
    }
  }

  void disconnect(int member, String why) {
    Peer peer = byMember.get(member);
    if (peer != null) {
      peer.close(why);
    }
  }

  /// Makes a peer of a channel, on its event loop.
  synchronized Peer add(int member, Channel channel) {
    if (isClosed || byMember.containsKey(member)) {
      throw new IllegalStateException("the connection is no longer wanted");
    }
    SocketLine line =
        new SocketLine(channel, limits, each -> new Peer(host, member, each, this::remove));
    channel
        .pipeline()
        .addLast(
            new FlushConsolidationHandler(
                FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true),
            host.frames().newDecoder(),
            line);
    byMember.put(member, line.peer());
    troubles.remove(member);
    line.peer().open();
    notifyAll();
    return line.peer();
  }

  /// Keeps why a member cannot be reached, for errors, and logs it unless it is the same as before.
  void noteTrouble(int member, String why, System.Logger.Level level) {
    if (!why.equals(troubles.put(member, why))) {
      LOG.log(
          level,
          "{0} has no connection to {1}: {2}",
          Peer.name(host.member()),
          Peer.name(member),
          why);
    }
  }

  /// The result completes once the work of all has ended.
  synchronized CompletableFuture<?> close() {
    isClosed = true;
    notifyAll();
    List<Peer> all = Stream.concat(Stream.of(own), byMember.values().stream()).toList();
    all.forEach(peer -> peer.close(Peer.name(host.member()) + " is shutting down"));
    return CompletableFuture.allOf(
        all.stream().map(Peer::ended).toArray(CompletableFuture<?>[]::new));
  }

  private synchronized void remove(Peer peer) {
    noteTrouble(
        peer.member(),
        requireNonNull(peer.whyClosed()),
        isClosed ? System.Logger.Level.DEBUG : System.Logger.Level.INFO);
    byMember.remove(peer.member());
  }

  private Peer newOwn() {
    return new Peer(
        host, host.member(), frame -> own.accept(Frames.loopBack(frame)), _ -> renewOwn());
  }

  /// A process loses itself if it has no heap left for one of its own messages.
  private synchronized void renewOwn() {
    if (!isClosed) {
      own = newOwn();
      own.open();
      host.threads().execute(() -> host.receiver().lost(host.member()));
    }
  }
}
