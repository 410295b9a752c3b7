package io.sluice.cluster.net;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exec.query.NodeServices;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// Accepts connections, and admits those whose handshakes succeed.
final class Listener {
  private static final System.Logger LOG = System.getLogger(Listener.class.getName());

  /// Strangers cannot fill the log.
  private static final long NANOS_BETWEEN_WARNINGS = Duration.ofSeconds(10).toNanos();

  private final Peers peers;
  private final Credentials credentials;
  private final Limits limits;
  private final SequencedSet<Channel> strangers = new LinkedHashSet<>();
  private long nextWarningNanos = System.nanoTime();

  Listener(Peers peers, Credentials credentials, Limits limits) {
    this.peers = peers;
    this.credentials = credentials;
    this.limits = limits;
  }

  /// It listens until the event loops shut down.
  void listen(EventLoopGroup loops, Port port) {
    ChannelFactory<NioServerSocketChannel> bound = () -> new NioServerSocketChannel(port.socket());
    var _ =
        new ServerBootstrap()
            .group(loops)
            .channelFactory(bound)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                })
            .register()
            .syncUninterruptibly();
  }

  /// The oldest stranger makes room, so that idle ones keep no member out.
  private synchronized void accept(Channel channel) {
    if (strangers.size() >= limits.maxStrangers()) {
      var _ = strangers.removeFirst().close();
    }
    strangers.add(channel);
    SocketAddress origin = channel.remoteAddress();
    Admitting handshake = new Admitting(channel);
    handshake.install();
    var _ = handshake.outcome().whenComplete((_, failure) -> settle(channel, origin, failure));
  }

  private synchronized void settle(
      Channel channel, SocketAddress origin, @Nullable Throwable failure) {
    strangers.remove(channel);
    if (failure instanceof SluiceException && System.nanoTime() - nextWarningNanos >= 0) {
      nextWarningNanos = System.nanoTime() + NANOS_BETWEEN_WARNINGS;
      LOG.log(
          System.Logger.Level.WARNING,
          "{0} refused a connection from {1}: {2}",
          Peer.name(peers.host().member()),
          origin,
          failure.getMessage());
    }
  }

  private final class Admitting extends Handshake {
    Admitting(Channel channel) {
      super(channel, credentials, limits, false);
    }

    @Override
    void proved() {
      expect(
          INTRODUCTION_BYTES,
          bytes -> {
            ByteBuffer introduction = ByteBuffer.wrap(bytes);
            admit(introduction.getInt(), introduction.getInt(), introduction.getLong());
          });
    }

    private void admit(int from, int to, long epoch) {
      int own = peers.host().member();
      synchronized (peers) {
        if (outcome().isDone()) {
          return;
        }
        if (to != own || from >= own || from < NodeServices.COORDINATOR) {
          refuse(WRONG_MEMBER, own, "it wants " + Peer.name(to));
        } else if (from == NodeServices.COORDINATOR && epoch < peers.epoch()) {
          refuse(OLD_EPOCH, peers.epoch(), "it is a coordinator that has been deposed");
        } else {
          if (from == NodeServices.COORDINATOR) {
            peers.raiseEpoch(epoch);
          }
          Peer earlier = peers.find(from);
          if (earlier == null) {
            sendVerdict(WELCOME, 0);
            succeed(peers.add(from, channel));
          } else {
            earlier.close("it has connected anew");
            var _ = earlier.ended().thenRunAsync(() -> admit(from, to, epoch), channel.eventLoop());
          }
        }
      }
    }

    private void refuse(byte verdict, long number, String why) {
      sendVerdict(verdict, number);
      fail(new SluiceException(SqlState.INVALID_AUTHORIZATION_SPECIFICATION, why));
    }

    private void sendVerdict(byte verdict, long number) {
      send(ByteBuffer.allocate(VERDICT_BYTES).put(verdict).putLong(number).array());
    }
  }
}
