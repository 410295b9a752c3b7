package io.sluice.cluster.net;

import io.netty.buffer.ByteBuf;

/// The way that frames take to one peer. No method waits.
interface Line {
  /// Takes the frame over. If it cannot be sent, the line closes.
  void send(ByteBuf frame);

  default void setReading(boolean reads) {}

  default void close() {}
}
