package io.sluice.server.web;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/// Keeps other sites from using a visitor's browser against the server.
///
/// @param ownHost the name under which the server was told to listen
record Origins(String ownHost, boolean isEncrypted) {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  /// A site can make its own name mean 127.0.0.1, and then counts as the server's origin. Under TLS
  /// the certificate gives that away.
  void requireOwnHost(HttpExchange exchange) {
    String host = exchange.getRequestHeaders().getFirst("Host");
    if (host != null && !isEncrypted) {
      String name = host.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT);
      if (!LOOPBACK.matcher(name).matches() && !name.equalsIgnoreCase(ownHost)) {
        throw new Refusal(
            421, "without TLS, this server answers only to localhost and to loopback addresses");
      }
    }
  }

  /// Another site may link to a page, and do nothing else.
  void requireOwnOrigin(HttpExchange exchange) {
    Headers headers = exchange.getRequestHeaders();
    String site = Objects.requireNonNullElse(headers.getFirst("Sec-Fetch-Site"), "none");
    boolean isAllowed =
        exchange.getRequestMethod().equals("POST")
            ? ((isEncrypted ? "https://" : "http://") + headers.getFirst("Host"))
                .equalsIgnoreCase(headers.getFirst("Origin"))
            : site.equals("none")
                || site.equals("same-origin")
                || "document".equals(headers.getFirst("Sec-Fetch-Dest"));
    if (!isAllowed) {
      throw new Refusal(403, "the request did not come from the console");
    }
  }
}
