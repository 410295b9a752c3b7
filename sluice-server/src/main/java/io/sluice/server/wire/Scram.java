package io.sluice.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.ongres.scram.common.ScramFunctions;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.user.Verifier;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The server's side of one SCRAM-SHA-256 exchange, as RFC 5802 and RFC 7677 have it.
final class Scram {
  private static final String PLAIN = "SCRAM-SHA-256";
  private static final String BOUND = "SCRAM-SHA-256-PLUS";
  private static final int NONCE_CHARACTERS = 24;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final byte[] DECOY_SECRET = ScramFunctions.salt(32, RANDOM);

  private static final Pattern FIRST =
      Pattern.compile(
          "((n|y|p=tls-server-end-point),,)(n=[^,]*,r=([\\x21-\\x2B\\x2D-\\x7E]+)(?:,.*)?)");
  private static final Pattern LAST =
      Pattern.compile("(c=([^,]*),r=([^,]*)(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");

  private final Line line;
  private final Replies replies;
  private final byte @Nullable [] channelBinding;

  Scram(Line line, Replies replies, byte @Nullable [] channelBinding) {
    this.line = line;
    this.replies = replies;
    this.channelBinding = channelBinding;
  }

  /// Raises 28P01 unless the client proves that it knows the password.
  ///
  /// @param known empty for a user who cannot log in, whom the exchange does not give away
  void authenticate(String user, Optional<Verifier> known) {
    Verifier verifier = known.orElseGet(() -> decoy(user));
    Matcher first = offerMechanisms();
    String nonce = first.group(4) + ScramFunctions.nonce(NONCE_CHARACTERS, RANDOM);
    String challenge =
        "r=%s,s=%s,i=%d".formatted(nonce, base64(verifier.salt()), verifier.iterations());
    replies.begin('R').integer(11).bytes(challenge.getBytes(UTF_8)).end();

    Matcher last = parse(LAST, answer().rest());
    if (!last.group(2).equals(expectedBinding(first)) || !last.group(3).equals(nonce)) {
      throw Message.violation("the SCRAM nonce or channel binding does not match");
    }
    String signed = String.join(",", first.group(3), challenge, last.group(1));
    byte[] proof = Base64.getDecoder().decode(last.group(4));
    if (!ScramFunctions.verifyClientProof(Verifier.MECHANISM, proof, verifier.storedKey(), signed)
        || known.isEmpty()) {
      throw new SluiceException(
          SqlState.INVALID_PASSWORD,
          "password authentication failed for user \"%s\"".formatted(user));
    }
    String signature =
        "v="
            + base64(
                ScramFunctions.serverSignature(Verifier.MECHANISM, verifier.serverKey(), signed));
    replies.begin('R').integer(12).bytes(signature.getBytes(UTF_8)).end();
    replies.begin('R').integer(0).end();
  }

  private Matcher offerMechanisms() {
    List<String> offered = channelBinding == null ? List.of(PLAIN) : List.of(BOUND, PLAIN);
    Replies offer = replies.begin('R').integer(10);
    offered.forEach(offer::string);
    offer.character(0).end();

    Message choice = answer();
    String mechanism = choice.string();
    Matcher first = parse(FIRST, choice.value());
    choice.end();
    String flag = first.group(2);
    // "y" says that the client saw no offer of binding, so someone on the way has removed it.
    boolean isDowngraded = flag.equals("y") && channelBinding != null;
    if (!offered.contains(mechanism)
        || mechanism.equals(BOUND) != flag.startsWith("p")
        || isDowngraded) {
      throw Message.violation(
          "the SASL mechanism or its channel binding is not one that was offered");
    }
    return first;
  }

  private String expectedBinding(Matcher first) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(first.group(1).getBytes(UTF_8));
    if (first.group(2).startsWith("p")) {
      bytes.writeBytes(requireNonNull(channelBinding));
    }
    return base64(bytes.toByteArray());
  }

  private Message answer() {
    replies.flush();
    byte[] header = line.read(1 + Integer.BYTES);
    if (header[0] != 'p') {
      throw Message.violation("expected a SASL response, got message type " + header[0]);
    }
    return new Message('p', line.read(Requests.bodyLength(header, Limits.SMALL_MESSAGE_BYTES)));
  }

  private static Matcher parse(Pattern layout, @Nullable ByteBuffer bytes) {
    Matcher parts = layout.matcher(bytes == null ? "" : UTF_8.decode(bytes));
    if (!parts.matches()) {
      throw Message.violation("malformed SCRAM message");
    }
    return parts;
  }

  /// Its salt is the same at each attempt, as a real one is.
  private static Verifier decoy(String user) {
    byte[] key = ScramFunctions.hmac(Verifier.MECHANISM, DECOY_SECRET, user.getBytes(UTF_8));
    return new Verifier(Verifier.ITERATIONS, Arrays.copyOf(key, Verifier.SALT_BYTES), key, key);
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
