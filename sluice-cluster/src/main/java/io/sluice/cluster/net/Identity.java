package io.sluice.cluster.net;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.interfaces.EdECPrivateKey;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;

/// An Ed25519 key and its self-signed certificate, which depend on nothing but a seed.
///
/// The JDK reads certificates but has no public way to write one, and this one (RFC 5280, version
/// 1) takes too few lines to be worth a library.
record Identity(PrivateKey key, Certificate certificate) {
  private static final String ALGORITHM = "Ed25519";
  private static final int INTEGER = 0x02;
  private static final int BIT_STRING = 0x03;
  private static final int OBJECT_ID = 0x06;
  private static final int UTF8_STRING = 0x0c;
  private static final int UTC_TIME = 0x17;
  private static final int GENERALIZED_TIME = 0x18;
  private static final int SEQUENCE = 0x30;
  private static final int SET = 0x31;

  static Identity of(byte[] seed) throws GeneralSecurityException {
    KeyPair pair = keyPair(seed);
    // These ids are 1.3.101.112, for Ed25519, and 2.5.4.3, for a common name.
    byte[] algorithm = der(SEQUENCE, der(OBJECT_ID, new byte[] {43, 101, 112}));
    byte[] name =
        der(
            SEQUENCE,
            der(
                SET,
                der(SEQUENCE, der(OBJECT_ID, new byte[] {85, 4, 3}), der(UTF8_STRING, "sluice"))));
    byte[] always =
        der(SEQUENCE, der(UTC_TIME, "700101000000Z"), der(GENERALIZED_TIME, "99991231235959Z"));
    byte[] signed =
        der(
            SEQUENCE,
            der(INTEGER, new byte[] {1}),
            algorithm,
            name,
            always,
            name,
            pair.getPublic().getEncoded());
    Signature signature = Signature.getInstance(ALGORITHM);
    signature.initSign(pair.getPrivate());
    signature.update(signed);
    byte[] whole =
        der(SEQUENCE, signed, algorithm, der(BIT_STRING, new byte[] {0}, signature.sign()));
    return new Identity(
        pair.getPrivate(),
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(whole)));
  }

  /// An Ed25519 private key is its 32 random bytes, and only the generator computes a public one.
  private static KeyPair keyPair(byte[] seed) throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(ALGORITHM);
    generator.initialize(
        NamedParameterSpec.ED25519,
        new SecureRandom() {
          @Override
          public void nextBytes(byte[] bytes) {
            System.arraycopy(seed, 0, bytes, 0, bytes.length);
          }
        });
    KeyPair pair = generator.generateKeyPair();
    if (!Arrays.equals(((EdECPrivateKey) pair.getPrivate()).getBytes().orElseThrow(), seed)) {
      throw new GeneralSecurityException(generator.getProvider() + " makes no key from a seed");
    }
    return pair;
  }

  private static byte[] der(int tag, String text) {
    return der(tag, text.getBytes(StandardCharsets.US_ASCII));
  }

  /// An element of fewer than 256 bytes.
  private static byte[] der(int tag, byte[]... content) {
    int length = Arrays.stream(content).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length >= 0x80) {
      out.write(0x81);
    }
    out.write(length);
    Arrays.stream(content).forEach(out::writeBytes);
    return out.toByteArray();
  }
}
