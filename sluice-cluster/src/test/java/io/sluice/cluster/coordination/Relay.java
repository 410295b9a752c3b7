package io.sluice.cluster.coordination;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Stands between a process and the service, and loses what it is told to.
final class Relay implements AutoCloseable {
  enum Loss {
    NOTHING,
    ANSWERS,
    EVERYTHING
  }

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private volatile Loss loss = Loss.NOTHING;

  Relay(Ensemble service) throws IOException {
    Thread.ofVirtual().start(() -> accept(service.addresses().getFirst()));
  }

  InetSocketAddress address() {
    return TestService.loopback(listener.getLocalPort());
  }

  void lose(Loss what) {
    loss = what;
  }

  /// Ends the connections that it has, and lets new ones work.
  void reset() throws IOException {
    for (Socket socket; (socket = sockets.poll()) != null; ) {
      socket.close();
    }
    loss = Loss.NOTHING;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    reset();
  }

  private void accept(InetSocketAddress service) {
    try {
      while (true) {
        Socket near = listener.accept();
        Socket far = new Socket(service.getAddress(), service.getPort());
        sockets.addAll(List.of(near, far));
        Thread.ofVirtual().start(() -> pass(near, far, Loss.EVERYTHING));
        Thread.ofVirtual().start(() -> pass(far, near, Loss.ANSWERS));
      }
    } catch (IOException _) {
      // It has been closed.
    }
  }

  private void pass(Socket from, Socket to, Loss lostFrom) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        if (loss.compareTo(lostFrom) < 0) {
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    } catch (IOException _) {
      // One side has gone.
    }
  }
}
