package io.sluice.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Locale;
import java.util.stream.Stream;

/// What stands around every page. No page has a script, or asks for anything from elsewhere.
record Frame(String user) {
  private static final String STYLE = styleSheet();
  private static final String POLICY =
      "default-src 'none'; style-src 'sha256-%s'; img-src data:; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
          .formatted(hash(STYLE));

  Reply page(int status, String section, Html content) {
    Html links =
        Html.join(
            Stream.of("Queries", "Nodes", "Tables")
                .map(
                    name -> link("/" + name.toLowerCase(Locale.ROOT), name, name.equals(section))));
    Html page =
        Html.of(
            """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>%s · Sluice</title>
        <link rel="icon" href="data:,">
        <style>%s</style>
        </head>
        <body>
        <header><b>Sluice</b><nav>%s</nav><span>%s</span></header>
        <main>
        %s
        </main>
        </body>
        </html>
        """,
            section, new Html(STYLE), links, user, content);
    return Reply.html(status, page.markup(), POLICY);
  }

  static Html link(String target, String label, boolean isCurrent) {
    return Html.of("<a href=\"%s\" aria-current=\"%s\">%s</a>", target, isCurrent, label);
  }

  private static String styleSheet() {
    try (InputStream css = requireNonNull(Frame.class.getResourceAsStream("console.css"))) {
      // A browser hashes it with its line ends made alike.
      return String.join("\n", new String(css.readAllBytes(), UTF_8).lines().toList());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  private static String hash(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
