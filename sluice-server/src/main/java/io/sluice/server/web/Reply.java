package io.sluice.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/// The answer to a request.
///
/// @param headers beyond those that every answer has, or in their place
record Reply(int status, String type, byte[] body, Map<String, String> headers) {
  static final String POLICY = "Content-Security-Policy";

  private static final Map<String, String> ALWAYS =
      Map.of(
          POLICY,
          "default-src 'none'; frame-ancestors 'none'",
          "Cache-Control",
          "no-store",
          "X-Content-Type-Options",
          "nosniff",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          // With none at all, a browser would hide the origin of the console's own forms.
          "Referrer-Policy",
          "same-origin");

  static Reply text(int status, String line) {
    return new Reply(status, "text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8), Map.of());
  }

  static Reply html(int status, String page, String policy) {
    return new Reply(
        status, "text/html; charset=utf-8", page.getBytes(UTF_8), Map.of(POLICY, policy));
  }

  static Reply seeOther(String path) {
    return text(303, "see " + path).with("Location", path);
  }

  Reply with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new Reply(status, type, body, more);
  }

  void send(HttpExchange exchange) throws IOException {
    ALWAYS.forEach(exchange.getResponseHeaders()::set);
    headers.forEach(exchange.getResponseHeaders()::set);
    exchange.getResponseHeaders().set("Content-Type", type);
    boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, hasBody ? body.length : -1);
    if (hasBody) {
      exchange.getResponseBody().write(body);
    }
  }
}
