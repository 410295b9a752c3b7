package io.sluice.cluster.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.node.MessageCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// A plain socket to a station, which says whatever a test wants.
final class Stranger implements AutoCloseable {
  static final MessageCodec CODEC =
      new MessageCodec(Station.TestCall.class, SegmentCopies.ReadPiece.class);
  static final Credentials MEMBER =
      new Credentials(Station.SECRET, Credentials.versionOf(CODEC), Limits.DEFAULT);

  final Socket socket;
  final byte[] stationHello;

  Stranger(Station station) throws IOException {
    socket = new Socket(station.address.getAddress(), station.address.getPort());
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) Station.PATIENCE.toMillis());
    stationHello = read(Credentials.HELLO_BYTES);
  }

  byte[] newHello(Credentials credentials) {
    return credentials.newHello(socket.getLocalAddress(), socket.getInetAddress());
  }

  byte[] proof(Credentials credentials, byte[] hello) {
    return credentials.proof(
        true,
        hello,
        stationHello,
        (InetSocketAddress) socket.getLocalSocketAddress(),
        (InetSocketAddress) socket.getRemoteSocketAddress());
  }

  /// Goes through the whole handshake, as member 0 to member 1.
  Stranger join() throws IOException {
    byte[] hello = newHello(MEMBER);
    write(hello, proof(MEMBER, hello));
    read(Credentials.PROOF_BYTES);
    write(ByteBuffer.allocate(Handshake.INTRODUCTION_BYTES).putInt(0).putInt(1).array());
    assertThat(read(Handshake.VERDICT_BYTES)).startsWith(Handshake.WELCOME);
    return this;
  }

  void write(byte[]... parts) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(all::writeBytes);
    all.writeTo(socket.getOutputStream());
  }

  byte[] read(int count) throws IOException {
    return socket.getInputStream().readNBytes(count);
  }

  /// What comes before the station hangs up.
  byte[] rest() throws IOException {
    try {
      return socket.getInputStream().readAllBytes();
    } catch (SocketException _) {
      return new byte[0];
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
