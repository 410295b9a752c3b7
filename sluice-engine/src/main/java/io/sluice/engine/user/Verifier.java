package io.sluice.engine.user;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What is kept of a password: enough to check it by SCRAM-SHA-256, and too little to log in with.
public record Verifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
  public static final ScramMechanism MECHANISM = ScramMechanism.SCRAM_SHA_256;

  /// As in PostgreSQL. Each login costs its client that many hashes.
  public static final int ITERATIONS = 4096;

  public static final int SALT_BYTES = 16;

  private static final String BASE64 = "([A-Za-z0-9+/]+={0,2})";
  private static final Pattern TEXT =
      Pattern.compile("SCRAM-SHA-256\\$([1-9]\\d{0,6}):%1$s\\$%1$s:%1$s".formatted(BASE64));
  private static final int KEY_BYTES = 32;

  /// Of a password, unless the text is a verifier already, as [#text] or a client writes one.
  public static Verifier of(String password) {
    return parse(password)
        .or(() -> derive(password, ScramFunctions.salt(SALT_BYTES, new SecureRandom()), ITERATIONS))
        .orElseThrow(
            () ->
                new SluiceException(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "a password needs a character that is not ignored"));
  }

  public boolean matches(String password) {
    return derive(password, salt, iterations)
        .filter(other -> MessageDigest.isEqual(other.storedKey, storedKey))
        .isPresent();
  }

  public String text() {
    Base64.Encoder base64 = Base64.getEncoder();
    return "SCRAM-SHA-256$%d:%s$%s:%s"
        .formatted(
            iterations,
            base64.encodeToString(salt),
            base64.encodeToString(storedKey),
            base64.encodeToString(serverKey));
  }

  /// Empty for a password of which normalization leaves nothing.
  private static Optional<Verifier> derive(String password, byte[] salt, int iterations) {
    byte[] salted;
    try {
      salted =
          ScramFunctions.saltedPassword(
              MECHANISM,
              StringPreparation.POSTGRESQL_PREPARATION,
              password.toCharArray(),
              salt,
              iterations);
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
    return Optional.of(
        new Verifier(
            iterations,
            salt,
            ScramFunctions.storedKey(MECHANISM, ScramFunctions.clientKey(MECHANISM, salted)),
            ScramFunctions.serverKey(MECHANISM, salted)));
  }

  private static Optional<Verifier> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    try {
      Base64.Decoder base64 = Base64.getDecoder();
      return Optional.of(
              new Verifier(
                  Integer.parseInt(parts.group(1)),
                  base64.decode(parts.group(2)),
                  base64.decode(parts.group(3)),
                  base64.decode(parts.group(4))))
          .filter(each -> each.storedKey.length == KEY_BYTES && each.serverKey.length == KEY_BYTES);
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }
}
