package io.sluice.cluster.net;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import javax.crypto.KDF;
import javax.crypto.Mac;
import javax.crypto.spec.HKDFParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/// What all the processes of a cluster know, and from which their keys come.
public final class ClusterSecret {
  /// Whoever has seen a proof or a certificate can try guesses at leisure.
  public static final int MIN_LENGTH = 32;

  private static final int KEY_BYTES = 32;

  private final byte[] secret;

  private ClusterSecret(byte[] secret) {
    this.secret = secret;
  }

  /// White space around it does not count, so that a file may end in a line break.
  public static ClusterSecret of(String text) {
    if (text.strip().length() < MIN_LENGTH) {
      throw new SluiceException(
              SqlState.CONFIG_FILE_ERROR,
              "the cluster's secret must have at least " + MIN_LENGTH + " characters")
          .hint("Make one with \"openssl rand -hex 32\", and give it to every process.");
    }
    return new ClusterSecret(text.strip().getBytes(StandardCharsets.UTF_8));
  }

  /// The text of a new secret.
  public static String generate() {
    byte[] random = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  /// The secret of one cluster alone. Another cluster may have been given the same text, and its
  /// coordinator would take all this one's segments for orphans.
  public ClusterSecret within(UUID cluster) {
    return new ClusterSecret(derive("cluster " + cluster));
  }

  /// A key of 32 bytes, which tells nothing of the secret or of another purpose's key.
  public byte[] derive(String purpose) {
    try {
      return KDF.getInstance("HKDF-SHA256")
          .deriveData(
              HKDFParameterSpec.ofExtract()
                  .addIKM(secret)
                  .thenExpand(("sluice " + purpose).getBytes(StandardCharsets.UTF_8), KEY_BYTES));
    } catch (GeneralSecurityException failure) {
      throw SluiceException.from(failure);
    }
  }

  /// A private key with its self-signed certificate, and that certificate as the only trusted one.
  /// They are the same on every machine, and name no host.
  public KeyStore keyStore(String purpose, char[] password) {
    return keyStore("PKCS12", purpose, password);
  }

  /// Presents the certificate of [#keyStore] and trusts no other. A server must ask for the
  /// client's.
  public SSLContext tls(String purpose) {
    try {
      // This store never leaves memory, and PKCS12 would spend a tenth of a second on its password.
      char[] password = {};
      KeyStore store = keyStore("JKS", purpose, password);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, password);
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLSv1.3");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException failure) {
      throw SluiceException.from(failure);
    }
  }

  /// Shows that the secret is known, for this text alone.
  byte[] prove(byte[]... text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(derive("proof"), mac.getAlgorithm()));
      Arrays.stream(text).forEach(mac::update);
      return mac.doFinal();
    } catch (GeneralSecurityException failure) {
      throw SluiceException.from(failure);
    }
  }

  private KeyStore keyStore(String type, String purpose, char[] password) {
    try {
      Identity identity = Identity.of(derive("identity " + purpose));
      KeyStore store = KeyStore.getInstance(type);
      store.load(null, null);
      store.setKeyEntry(
          "key", identity.key(), password, new Certificate[] {identity.certificate()});
      store.setCertificateEntry("trusted", identity.certificate());
      return store;
    } catch (GeneralSecurityException | IOException failure) {
      throw SluiceException.from(failure);
    }
  }
}
