package io.sluice.cluster.net;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;

/// A bound socket, for a process that must give its address before it learns its member's id.
/// Whoever dials it waits until an endpoint listens.
public final class Port implements AutoCloseable {
  private static final int BACKLOG = 1024;

  private final ServerSocketChannel socket;

  private Port(ServerSocketChannel socket) {
    this.socket = socket;
  }

  public static Port bind(InetSocketAddress address) {
    Port port = null;
    try {
      port = new Port(ServerSocketChannel.open());
      port.socket
          .setOption(StandardSocketOptions.SO_REUSEADDR, true)
          .socket()
          .bind(address, BACKLOG);
      return port;
    } catch (IOException failure) {
      if (port != null) {
        port.close();
      }
      throw new SluiceException(
              SqlState.IO_ERROR,
              "could not listen on %s:%d: %s"
                  .formatted(address.getHostString(), address.getPort(), failure.getMessage()))
          .causedBy(failure);
    }
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) socket.socket().getLocalSocketAddress();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException _) {
      // Nothing was written to it.
    }
  }

  ServerSocketChannel socket() {
    return socket;
  }
}
