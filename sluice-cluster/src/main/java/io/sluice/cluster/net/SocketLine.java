package io.sluice.cluster.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.Function;

/// A line on a channel whose handshake is over, and the last handler of that channel.
final class SocketLine extends ChannelInboundHandlerAdapter implements Line {
  private final Channel channel;
  private final Limits limits;
  private final Peer peer;

  SocketLine(Channel channel, Limits limits, Function<Line, Peer> newPeer) {
    this.channel = channel;
    this.limits = limits;
    peer = newPeer.apply(this);
  }

  Peer peer() {
    return peer;
  }

  @Override
  public void send(ByteBuf frame) {
    if (channel.isWritable()) {
      var _ = channel.writeAndFlush(frame, channel.voidPromise());
    } else {
      frame.release();
      peer.close(
          channel.isActive() ? "it does not read what is sent to it" : "the connection was closed");
    }
  }

  @Override
  public void setReading(boolean reads) {
    channel.config().setAutoRead(reads);
  }

  /// Past TLS, which would wait for a silent peer to take its farewell.
  @Override
  public void close() {
    ChannelHandlerContext first = channel.pipeline().firstContext();
    var _ = first == null ? channel.close() : first.close();
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    Silence.everyBeat(channel, limits, () -> send(Frames.heartbeat()));
    var _ = channel.closeFuture().addListener(_ -> peer.close("the connection was closed"));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    peer.accept((ByteBuf) frame);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    peer.close(Peer.describe(cause));
  }
}
