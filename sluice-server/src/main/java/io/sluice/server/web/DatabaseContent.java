package io.sluice.server.web;

import com.sun.net.httpserver.HttpExchange;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.Monitor;
import io.sluice.engine.user.Logins;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// A database's metrics and console, for its users. Thread-safe.
public final class DatabaseContent implements Site.Content {
  private record Offer(Database database, Logins logins) {}

  private final Passwords passwords = new Passwords();
  private final Metrics metrics = new Metrics();
  private final AtomicReference<@Nullable Offer> offer = new AtomicReference<>();

  public void serve(Database database, Logins logins) {
    standBy();
    database.log().watch(metrics);
    offer.set(new Offer(database, logins));
  }

  public void standBy() {
    Offer last = offer.getAndSet(null);
    if (last != null) {
      last.database().log().unwatch(metrics);
    }
  }

  @Override
  public boolean isReady() {
    Offer now = offer.get();
    return now != null && now.database().isReady();
  }

  @Override
  public Reply answer(HttpExchange exchange, String path) throws IOException, InterruptedException {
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
      throw new Refusal(Site.notReady());
    }
    try {
      return now.database().monitor(passwords.authenticate(exchange, now.logins()::check).userId());
    } catch (SluiceException failure) {
      throw new Refusal(
          failure.state() == SqlState.INVALID_AUTHORIZATION_SPECIFICATION
              ? Reply.text(403, failure.report().message())
              : Site.notReady());
    }
  }
}
