package io.sluice.server.web;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/// Answers each request: health for anyone, and all else as its content says. Thread-safe.
record Site(Origins origins, Content content) implements HttpHandler {
  interface Content {
    boolean isReady();

    /// It asks for a password.
    Reply answer(HttpExchange exchange, String path) throws IOException, InterruptedException;
  }

  static Reply notReady() {
    return Reply.text(503, "not ready");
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
      case "/health/ready" -> content.isReady() ? Reply.text(200, "ready") : notReady();
      default -> {
        origins.requireOwnOrigin(exchange);
        yield content.answer(exchange, path);
      }
    };
  }
}
