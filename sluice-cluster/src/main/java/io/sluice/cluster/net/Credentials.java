package io.sluice.cluster.net;

import io.netty.handler.ssl.SslHandler;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.jdbc.SluiceDriver;
import io.sluice.engine.node.MessageCodec;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/// What one end of a handshake shows, and how it checks the other's.
///
///     hello = "SLUICE" encrypts:byte version:25 nonce:32
final class Credentials {
  static final int HELLO_BYTES = 64;
  static final int PROOF_BYTES = 32;

  private static final byte[] MAGIC = "SLUICE".getBytes(StandardCharsets.US_ASCII);
  private static final int VERSION_BYTES = 25;
  private static final int NONCE_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final ClusterSecret secret;
  private final String version;
  private final boolean encryptsLoopback;
  private @Nullable SSLContext tls;

  Credentials(ClusterSecret secret, String version, Limits limits) {
    this.secret = secret;
    this.version = version;
    encryptsLoopback = limits.encryptsLoopback();
  }

  static String versionOf(MessageCodec codec) {
    return SluiceDriver.VERSION + "+" + HexFormat.of().toHexDigits(codec.fingerprint());
  }

  byte[] newHello(InetAddress local, InetAddress remote) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    boolean encrypts =
        encryptsLoopback || !local.isLoopbackAddress() || !remote.isLoopbackAddress();
    return ByteBuffer.allocate(HELLO_BYTES)
        .put(MAGIC)
        .put((byte) (encrypts ? 1 : 0))
        .put(Arrays.copyOf(version.getBytes(StandardCharsets.US_ASCII), VERSION_BYTES))
        .put(nonce)
        .array();
  }

  void checkHello(byte[] hello) {
    if (!Arrays.equals(hello, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new SluiceException(
          SqlState.PROTOCOL_VIOLATION, "it is not a process of a Sluice cluster");
    }
    String other =
        new String(hello, MAGIC.length + 1, VERSION_BYTES, StandardCharsets.US_ASCII)
            .replaceAll("[^\\w.+-]", "");
    if (!other.equals(version)) {
      throw new SluiceException(
          SqlState.PROTOCOL_VIOLATION,
          "it runs Sluice %s, and this process runs %s".formatted(other, version));
    }
  }

  /// Either end can insist on it.
  static boolean encrypts(byte[] hello, byte[] otherHello) {
    return (hello[MAGIC.length] | otherHello[MAGIC.length]) != 0;
  }

  /// The nonces keep a proof from being replayed, and the role from being reflected. What keeps it
  /// from being relayed is TLS, or else the sockets' addresses, which nothing rewrites on loopback.
  byte[] proof(
      boolean ofDialer,
      byte[] dialerHello,
      byte[] listenerHello,
      InetSocketAddress dialer,
      InetSocketAddress listener) {
    ByteBuffer place = ByteBuffer.allocate(64).put((byte) (ofDialer ? 1 : 0));
    if (!encrypts(dialerHello, listenerHello)) {
      List.of(dialer, listener)
          .forEach(end -> place.putInt(end.getPort()).put(end.getAddress().getAddress()));
    }
    return secret.prove(dialerHello, listenerHello, place.array());
  }

  synchronized SslHandler newTls(boolean isDialer) {
    if (tls == null) {
      tls = secret.tls("nodes");
    }
    SSLEngine engine = tls.createSSLEngine();
    engine.setUseClientMode(isDialer);
    engine.setNeedClientAuth(true);
    engine.setEnabledProtocols(new String[] {"TLSv1.3"});
    return new SslHandler(engine);
  }
}
