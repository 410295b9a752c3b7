package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/// One client's socket, with a deadline for whatever it is waiting for. Its own thread reads and
/// writes; any thread may end it.
final class Line implements AutoCloseable {

  private static final int BUFFER_BYTES = 8192;

  /// How long a client gets to take its last message.
  private static final long FAREWELL_NANOS = TimeUnit.SECONDS.toNanos(2);

  private record Deadline(long nanos, SluiceException.Report reason) {}

  private final Socket socket;
  private InputStream in;
  private OutputStream out;
  private volatile @Nullable Deadline deadline;
  private volatile @Nullable Deadline ending;

  /// It reads no byte ahead until [#buffer], so none that came in the clear can pass for encrypted.
  Line(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    in = socket.getInputStream();
    out = socket.getOutputStream();
  }

  InetSocketAddress address() {
    return new InetSocketAddress(socket.getInetAddress(), socket.getPort());
  }

  boolean isLoopback() {
    return socket.getInetAddress().isLoopbackAddress();
  }

  /// @param consumed what has been read of the handshake
  void encrypt(Tls tls, byte[] consumed) {
    try {
      SSLSocket secured = tls.accept(socket, consumed);
      in = secured.getInputStream();
      out = secured.getOutputStream();
    } catch (IOException _) {
      throw new Hangup(null);
    }
  }

  void buffer() {
    in = new BufferedInputStream(in, BUFFER_BYTES);
  }

  /// Takes memory only as the bytes arrive.
  byte[] read(int length) {
    try {
      byte[] bytes = in.readNBytes(length);
      if (bytes.length == length && ending == null) {
        return bytes;
      }
    } catch (IOException _) {
      // The client has gone, or was told to.
    }
    throw new Hangup(endingReason());
  }

  void write(byte[] bytes, int length) {
    try {
      out.write(bytes, 0, length);
    } catch (IOException _) {
      throw new Hangup(null);
    }
  }

  void limit(Duration time, SluiceException.Report reason) {
    deadline = new Deadline(System.nanoTime() + time.toNanos(), reason);
  }

  boolean isLimited() {
    return deadline != null;
  }

  void liftLimit() {
    deadline = null;
  }

  /// Ends it if it is past its deadline, and cuts it off if it has not ended in good time.
  void enforceDeadline() {
    Deadline last = ending;
    Deadline next = deadline;
    long now = System.nanoTime();
    if (last != null && now - last.nanos() > 0) {
      close();
    } else if (next != null && now - next.nanos() > 0) {
      end(next.reason());
    }
  }

  /// Makes the next read, or one that waits now, hang up with the reason.
  synchronized void end(SluiceException.Report reason) {
    if (ending == null) {
      ending = new Deadline(System.nanoTime() + FAREWELL_NANOS, reason);
      try {
        socket.shutdownInput();
      } catch (IOException _) {
        close();
      }
    }
  }

  @Nullable SluiceException endingReason() {
    Deadline last = ending;
    return last == null ? null : new SluiceException(last.reason(), null);
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException _) {
      // Nothing more is owed to the client.
    }
  }
}
