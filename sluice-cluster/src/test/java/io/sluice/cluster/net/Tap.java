package io.sluice.cluster.net;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/// Stands between two stations, and keeps what passes.
final class Tap implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ByteArrayOutputStream passed = new ByteArrayOutputStream();

  /// While it is set, bytes vanish and the connection stays open.
  volatile boolean isCut;

  Tap(Station to) throws IOException {
    Thread.ofVirtual()
        .start(
            () -> {
              try {
                while (true) {
                  Socket near = listener.accept();
                  Socket far = new Socket(to.address.getAddress(), to.address.getPort());
                  Thread.ofVirtual().start(() -> pass(near, far));
                  Thread.ofVirtual().start(() -> pass(far, near));
                }
              } catch (IOException _) {
                // It has been closed.
              }
            });
  }

  InetSocketAddress address() {
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  String passed() {
    return passed.toString(StandardCharsets.ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void pass(Socket from, Socket to) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        if (!isCut) {
          passed.write(buffer, 0, count);
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    } catch (IOException _) {
      // One side has gone.
    }
  }
}
