package io.sluice.cluster.net;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;

/// Connects to one member, and again whenever that connection has ended, until it is closed.
final class Dialer {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(25);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  /// Short, because the system's own attempts come ever more rarely while a link is cut.
  private static final int CONNECT_MILLIS = 2000;

  private final Peers peers;
  private final Credentials credentials;
  private final Limits limits;
  private final EventLoopGroup loops;
  private final int member;
  private final InetSocketAddress address;
  private final Thread thread;

  Dialer(
      Peers peers,
      Credentials credentials,
      Limits limits,
      EventLoopGroup loops,
      int member,
      InetSocketAddress address) {
    this.peers = peers;
    this.credentials = credentials;
    this.limits = limits;
    this.loops = loops;
    this.member = member;
    this.address = address;
    thread = Thread.ofVirtual().name("sluice-dial").start(this::keepDialing);
  }

  InetSocketAddress address() {
    return address;
  }

  /// Closes its connection too, soon.
  void close() {
    thread.interrupt();
  }

  private void keepDialing() {
    try {
      for (Duration pause = FIRST_PAUSE; ; ) {
        pause =
            connect()
                ? FIRST_PAUSE
                : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        Thread.sleep(pause);
      }
    } catch (InterruptedException _) {
      // It has been closed.
    }
  }

  /// Returns, once the connection has ended, whether there was one.
  private boolean connect() throws InterruptedException {
    Channel channel = null;
    try {
      Peer earlier = peers.find(member);
      if (earlier != null) {
        earlier.ended().get();
      }
      // A name is looked up each time, as it may have moved, and here, as that may take long.
      InetAddress host =
          address.isUnresolved()
              ? InetAddress.getByName(address.getHostString())
              : address.getAddress();
      channel = new NioSocketChannel();
      channel.config().setConnectTimeoutMillis(CONNECT_MILLIS);
      Introducing handshake = new Introducing(channel);
      var _ = loops.register(channel).syncUninterruptibly();
      handshake.install();
      channel.connect(new InetSocketAddress(host, address.getPort())).get();
      handshake.outcome().get().ended().get();
      return true;
    } catch (ExecutionException | UnknownHostException | RuntimeException failure) {
      Throwable cause =
          failure instanceof ExecutionException ? requireNonNull(failure.getCause()) : failure;
      peers.noteTrouble(
          member,
          Peer.describe(cause),
          cause instanceof SluiceException
              ? System.Logger.Level.WARNING
              : System.Logger.Level.DEBUG);
      return false;
    } finally {
      if (channel != null && channel.isRegistered()) {
        var _ = channel.close();
      }
    }
  }

  private final class Introducing extends Handshake {
    Introducing(Channel channel) {
      super(channel, credentials, limits, true);
    }

    @Override
    void proved() {
      send(
          ByteBuffer.allocate(INTRODUCTION_BYTES)
              .putInt(peers.host().member())
              .putInt(member)
              .putLong(peers.epoch())
              .array());
      expect(VERDICT_BYTES, bytes -> takeVerdict(bytes[0], ByteBuffer.wrap(bytes).getLong(1)));
    }

    private void takeVerdict(byte verdict, long number) {
      if (verdict == WELCOME) {
        succeed(peers.add(member, channel));
        return;
      }
      if (verdict == OLD_EPOCH) {
        peers.host().threads().execute(() -> peers.host().receiver().deposed(number));
      }
      fail(
          new SluiceException(
              SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
              verdict == OLD_EPOCH
                  ? "it knows a newer coordinator"
                  : Peer.name((int) number) + " has its address"));
    }
  }
}
