package io.sluice.server.web;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.Monitor;
import io.sluice.engine.user.Logins;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Answers each request: health for anyone, and all else for a user with a password. Thread-safe.
final class Site implements HttpHandler {
  private record Offer(Database database, Logins logins) {}

  private final Origins origins;
  private final Passwords passwords = new Passwords();
  private final Metrics metrics = new Metrics();
  private final AtomicReference<@Nullable Offer> offer = new AtomicReference<>();

  Site(Origins origins) {
    this.origins = origins;
  }

  void serve(Database database, Logins logins) {
    standBy();
    database.log().watch(metrics);
    offer.set(new Offer(database, logins));
  }

  void standBy() {
    Offer last = offer.getAndSet(null);
    if (last != null) {
      last.database().log().unwatch(metrics);
    }
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply;
      try {
        reply = answer(exchange);
      } catch (Refusal refusal) {
        reply = refusal.reply();
      } catch (InterruptedException _) {
        return;
      }
      reply.send(exchange);
    }
  }

  private Reply answer(HttpExchange exchange) throws IOException, InterruptedException {
    origins.requireOwnHost(exchange);
    String path = Objects.requireNonNullElse(exchange.getRequestURI().getRawPath(), "");
    List<String> methods = Console.changes(path) ? List.of("POST") : List.of("GET", "HEAD");
    if (!methods.contains(exchange.getRequestMethod())) {
      return Reply.text(405, "method not allowed").with("Allow", String.join(", ", methods));
    }
    return switch (path) {
      case "/health/live" -> Reply.text(200, "alive");
      case "/health/ready" -> isReady() ? Reply.text(200, "ready") : notReady();
      default -> answerUser(exchange, path);
    };
  }

  private Reply answerUser(HttpExchange exchange, String path)
      throws IOException, InterruptedException {
    origins.requireOwnOrigin(exchange);
    Monitor monitor = logIn(exchange);
    try {
      return path.equals("/metrics")
          ? metrics.scrape(monitor)
          : new Console(monitor, path, exchange.getRequestURI().getRawQuery()).answer();
    } catch (RuntimeException | StackOverflowError failure) {
      SluiceException coded = SluiceException.from(failure);
      int status =
          switch (coded.state()) {
            case INSUFFICIENT_PRIVILEGE -> 403;
            case INTERNAL_ERROR -> 500;
            default -> 503;
          };
      return Reply.text(status, coded.state().code() + ": " + coded.getMessage());
    }
  }

  private Monitor logIn(HttpExchange exchange) throws InterruptedException {
    Offer now = offer.get();
    if (now == null) {
      throw new Refusal(notReady());
    }
    try {
      return now.database().monitor(passwords.authenticate(exchange, now.logins()));
    } catch (SluiceException failure) {
      throw new Refusal(
          failure.state() == SqlState.INVALID_AUTHORIZATION_SPECIFICATION
              ? Reply.text(403, failure.report().message())
              : notReady());
    }
  }

  private boolean isReady() {
    Offer now = offer.get();
    return now != null && now.database().isReady();
  }

  private static Reply notReady() {
    return Reply.text(503, "not ready");
  }
}
