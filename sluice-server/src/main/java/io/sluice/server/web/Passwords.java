package io.sluice.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Checks the password that comes with each request, as RFC 7617 has it. Thread-safe.
///
/// Here it is the server that pays for hashing a guess. So the clients of one address take turns,
/// and a wrong password keeps its turn for a while. No answer is remembered, since a quick one
/// would tell a right guess from a wrong one.
final class Passwords {
  private static final String SCHEME = "Basic ";
  private static final long PENALTY_MILLIS = 200;
  private static final long PATIENCE_SECONDS = 3;

  /// Addresses share so many, which bounds the guesses of all together.
  private static final int TURNS = 16;

  private final List<Semaphore> turns =
      Stream.generate(() -> new Semaphore(1, true)).limit(TURNS).toList();

  /// Whom the request proves to come from.
  ///
  /// @param check takes a name and a password
  <T> T authenticate(HttpExchange exchange, BiFunction<String, String, Optional<T>> check)
      throws InterruptedException {
    String[] given = credentials(exchange.getRequestHeaders().getFirst("Authorization"));
    if (given.length < 2) {
      throw challenge("a user name and a password are needed");
    }
    Semaphore turn =
        turns.get(Math.floorMod(exchange.getRemoteAddress().getAddress().hashCode(), TURNS));
    if (!turn.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      throw new Refusal(
          Reply.text(429, "too many logins at once")
              .with("Retry-After", String.valueOf(PATIENCE_SECONDS)));
    }
    try {
      Optional<T> login = check.apply(given[0], given[1]);
      if (login.isEmpty()) {
        Thread.sleep(PENALTY_MILLIS);
        throw challenge("password authentication failed");
      }
      return login.get();
    } finally {
      turn.release();
    }
  }

  private static String[] credentials(@Nullable String header) {
    if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return new String[0];
    }
    try {
      return new String(
              Base64.getDecoder().decode(header.substring(SCHEME.length()).strip()), UTF_8)
          .split(":", 2);
    } catch (IllegalArgumentException _) {
      return new String[0];
    }
  }

  private static Refusal challenge(String reason) {
    return new Refusal(
        Reply.text(401, reason)
            .with("WWW-Authenticate", "Basic realm=\"Sluice\", charset=\"UTF-8\""));
  }
}
