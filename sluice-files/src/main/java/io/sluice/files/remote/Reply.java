package io.sluice.files.remote;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.http.HttpHeaders;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The head of a server's answer.
record Reply(int status, HttpHeaders headers) {
  static final int RANGE_NOT_SATISFIABLE = 416;

  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (\\d{1,18})-\\d+/(?:(\\d{1,18})|\\*)");

  /// Some servers of S3 send a part under the status of a whole file.
  Reply {
    if (status == HttpURLConnection.HTTP_OK && headers.firstValue("Content-Range").isPresent()) {
      status = HttpURLConnection.HTTP_PARTIAL;
    }
  }

  /// A listing and a header may quote the same tag differently.
  static String plainTag(String entityTag) {
    return entityTag.replace("\"", "");
  }

  boolean isAnswer() {
    return status == HttpURLConnection.HTTP_OK
        || status == HttpURLConnection.HTTP_PARTIAL
        || status == RANGE_NOT_SATISFIABLE;
  }

  boolean isRedirect() {
    return Set.of(301, 302, 303, 307, 308).contains(status) && header("Location") != null;
  }

  boolean isWorthRetrying() {
    return Set.of(408, 429, 500, 502, 503, 504).contains(status);
  }

  @Nullable String header(String name) {
    return headers.firstValue(name).orElse(null);
  }

  /// Names the file's version, or is empty.
  String tag() {
    return headers
        .firstValue("ETag")
        .map(Reply::plainTag)
        .or(() -> headers.firstValue("Last-Modified"))
        .orElse("");
  }

  /// Where in the file the body starts.
  long start() throws IOException {
    return status == HttpURLConnection.HTTP_OK ? 0 : Long.parseLong(contentRange().group(1));
  }

  OptionalLong fileSize() throws IOException {
    if (status == HttpURLConnection.HTTP_OK) {
      return headers.firstValueAsLong("Content-Length");
    }
    String total = contentRange().group(2);
    return total == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(total));
  }

  private Matcher contentRange() throws IOException {
    Matcher range = CONTENT_RANGE.matcher(headers.firstValue("Content-Range").orElse(""));
    if (!range.matches()) {
      throw new IOException("the server did not say which range it sent");
    }
    return range;
  }
}
