package io.sluice.cluster.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/// The start of a connection. Every step has a fixed size, and no message is decoded before the
/// last.
///
/// 1. Each end sends its hello.
/// 2. The dialer sends its proof. The listener answers with its own, or with zeros.
/// 3. If either end is off loopback, TLS starts.
/// 4. The dialer says who it is, whom it wants and its epoch. The listener gives its verdict.
abstract class Handshake extends ByteToMessageDecoder {
  static final int INTRODUCTION_BYTES = 2 * Integer.BYTES + Long.BYTES;

  /// A verdict is one of these three and a number: nothing, the listener's id, or its epoch.
  static final int VERDICT_BYTES = 1 + Long.BYTES;

  static final byte WELCOME = 0;
  static final byte WRONG_MEMBER = 1;
  static final byte OLD_EPOCH = 2;

  final Channel channel;

  private final Credentials credentials;
  private final Limits limits;
  private final boolean isDialer;
  private final CompletableFuture<Peer> outcome = new CompletableFuture<>();
  private byte[] ownHello = {};
  private byte[] otherHello = {};
  private int wantedBytes = Credentials.HELLO_BYTES;
  private Consumer<byte[]> nextStep = this::takeHello;
  private boolean mustStartTls;

  Handshake(Channel channel, Credentials credentials, Limits limits, boolean isDialer) {
    this.channel = channel;
    this.credentials = credentials;
    this.limits = limits;
    this.isDialer = isDialer;
  }

  /// Step 4 begins.
  abstract void proved();

  /// It fails with a [SluiceException] if one end has refused the other.
  final CompletableFuture<Peer> outcome() {
    return outcome;
  }

  final void install() {
    channel
        .config()
        .setWriteBufferWaterMark(new WriteBufferWaterMark(0, limits.maxUnsentBytes()))
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(1 << 10, 1 << 12, 1 << 20));
    channel.pipeline().addLast(new Silence(limits), this);
    Future<?> deadline =
        channel
            .eventLoop()
            .schedule(
                () -> fail(new IOException("its handshake took too long")),
                2 * limits.silence().toNanos(),
                TimeUnit.NANOSECONDS);
    var _ = outcome.whenComplete((_, _) -> deadline.cancel(false));
  }

  @Override
  public final void channelActive(ChannelHandlerContext context) {
    ownHello = credentials.newHello(local().getAddress(), remote().getAddress());
    send(ownHello);
  }

  @Override
  public final void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    fail(new IOException("it closed the connection during the handshake"));
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(cause instanceof DecoderException && cause.getCause() != null ? cause.getCause() : cause);
  }

  @Override
  protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (outcome.isDone()) {
      in.skipBytes(in.readableBytes());
    } else if (in.readableBytes() >= wantedBytes) {
      byte[] step = new byte[wantedBytes];
      in.readBytes(step);
      Consumer<byte[]> reader = nextStep;
      expect(
          1,
          _ -> {
            throw outOfTurn();
          });
      // Bytes that came before TLS must not pass for bytes that came through it.
      if (mustStartTls && in.isReadable()) {
        throw outOfTurn();
      }
      reader.accept(step);
    }
  }

  final void expect(int bytes, Consumer<byte[]> step) {
    wantedBytes = bytes;
    nextStep = step;
  }

  final void send(byte[] bytes) {
    var _ = channel.writeAndFlush(Unpooled.wrappedBuffer(bytes));
  }

  /// Bytes that have come since the last step go on to the peer's handlers.
  final void succeed(Peer peer) {
    outcome.complete(peer);
    channel.pipeline().remove(this);
  }

  final void fail(Throwable cause) {
    if (outcome.completeExceptionally(cause)) {
      var _ = channel.close();
    }
  }

  private void takeHello(byte[] hello) {
    credentials.checkHello(hello);
    otherHello = hello;
    mustStartTls = Credentials.encrypts(ownHello, hello);
    if (isDialer) {
      send(proof(true));
    }
    expect(Credentials.PROOF_BYTES, this::takeProof);
  }

  private void takeProof(byte[] proof) {
    boolean isRight = MessageDigest.isEqual(proof, proof(!isDialer));
    if (!isDialer) {
      send(isRight ? proof(false) : new byte[Credentials.PROOF_BYTES]);
    }
    if (!isRight) {
      throw new SluiceException(
          SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
          "it does not have the same cluster secret as this process");
    }
    if (mustStartTls) {
      mustStartTls = false;
      channel
          .pipeline()
          .addBefore(channel.pipeline().context(this).name(), null, credentials.newTls(isDialer));
    }
    proved();
  }

  private byte[] proof(boolean ofDialer) {
    return isDialer
        ? credentials.proof(ofDialer, ownHello, otherHello, local(), remote())
        : credentials.proof(ofDialer, otherHello, ownHello, remote(), local());
  }

  private InetSocketAddress local() {
    return (InetSocketAddress) channel.localAddress();
  }

  private InetSocketAddress remote() {
    return (InetSocketAddress) channel.remoteAddress();
  }

  private static SluiceException outOfTurn() {
    return new SluiceException(SqlState.PROTOCOL_VIOLATION, "it sent bytes out of turn");
  }
}
