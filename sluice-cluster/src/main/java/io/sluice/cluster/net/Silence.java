package io.sluice.cluster.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/// Fails a channel on which nothing arrives.
///
/// It counts beats rather than time, so a pause of this process is one beat however long it lasts,
/// and is not blamed on the peer.
final class Silence extends ChannelInboundHandlerAdapter {
  private final Limits limits;
  private int silentBeats;

  Silence(Limits limits) {
    this.limits = limits;
  }

  /// Runs it on the channel's event loop, until the channel closes.
  static void everyBeat(Channel channel, Limits limits, Runnable action) {
    Future<?> beats =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(
                action, limits.beatNanos(), limits.beatNanos(), TimeUnit.NANOSECONDS);
    var _ = channel.closeFuture().addListener(_ -> beats.cancel(false));
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    everyBeat(
        context.channel(),
        limits,
        () -> {
          if (context.channel().config().isAutoRead() && ++silentBeats > Limits.BEATS) {
            context.fireExceptionCaught(
                new IOException("it was silent for " + limits.silence().toMillis() + " ms"));
          }
        });
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    silentBeats = 0;
    context.fireChannelRead(bytes);
  }
}
