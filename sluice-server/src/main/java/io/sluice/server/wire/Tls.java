package io.sluice.server.wire;

import com.ongres.scram.common.util.TlsServerEndpoint;
import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/// A server's certificate and key.
public final class Tls {
  /// The name of the protocol in a handshake.
  private static final String PROTOCOL = "postgresql";

  private static final Pattern KEY =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");

  private final SSLContext context;
  private final X509Certificate certificate;

  private Tls(SSLContext context, X509Certificate certificate) {
    this.context = context;
    this.certificate = certificate;
  }

  /// Reads PEM files: the chain with the server's own certificate first, and a PKCS #8 key.
  public static Tls load(Path chainFile, Path keyFile) {
    try {
      X509Certificate[] chain =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(bytesOf(chainFile)))
              .toArray(X509Certificate[]::new);
      Matcher encoded = KEY.matcher(new String(bytesOf(keyFile), StandardCharsets.ISO_8859_1));
      if (chain.length == 0 || !encoded.find()) {
        throw new GeneralSecurityException(
            chain.length == 0 ? "there is no certificate" : "there is no unencrypted PKCS #8 key");
      }
      PrivateKey key =
          KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(encoded.group(1))));
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry(PROTOCOL, key, new char[0], chain);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return new Tls(context, chain[0]);
    } catch (GeneralSecurityException | IOException | IllegalArgumentException failure) {
      throw new SluiceException(
              SqlState.CONFIG_FILE_ERROR,
              "could not load the certificate \"%s\" with the key \"%s\": %s"
                  .formatted(chainFile, keyFile, failure.getMessage()))
          .hint("Both must be PEM files. \"openssl pkey -in KEY\" gives a key in the right form.")
          .causedBy(failure);
    }
  }

  public SSLContext context() {
    return context;
  }

  /// What ties a login to this certificate, as RFC 5929 has it. Some signatures define none.
  Optional<byte[]> channelBinding() {
    try {
      return Optional.of(TlsServerEndpoint.getChannelBindingHash(certificate));
    } catch (GeneralSecurityException _) {
      return Optional.empty();
    }
  }

  SSLSocket accept(Socket plain, byte[] consumed) throws IOException {
    SSLSocket socket =
        (SSLSocket)
            context
                .getSocketFactory()
                .createSocket(plain, new ByteArrayInputStream(consumed), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setApplicationProtocols(new String[] {PROTOCOL});
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    // Without the opening request, only this name shows that the client means this protocol.
    if (consumed.length > 0 && !PROTOCOL.equals(socket.getApplicationProtocol())) {
      throw new IOException("the client named no protocol");
    }
    return socket;
  }

  private static byte[] bytesOf(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException failure) {
      throw FileErrors.reading(file.toString(), failure);
    }
  }
}
