package io.sluice.files.remote;

import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/// A file on a web server.
///
/// @param user a name and a password, with a colon between them
record WebResource(String name, URI uri, @Nullable String user, int redirects) implements Resource {
  private static final int MAX_REDIRECTS = 5;

  static WebResource of(String name, String url) {
    URI uri = Resource.parse(url);
    if (uri == null) {
      throw Resource.invalid(name, "it has no valid host, or a character that needs escaping");
    }
    return new WebResource(name, uri, uri.getUserInfo(), 0);
  }

  @Override
  public HttpRequest.Builder request() {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri);
    return user == null
        ? request
        : request.header(
            "Authorization",
            "Basic " + Base64.getEncoder().encodeToString(user.getBytes(StandardCharsets.UTF_8)));
  }

  /// Never from HTTPS to HTTP, and the password goes to no other server.
  @Override
  public @Nullable Resource redirectedTo(String location) {
    URI next;
    try {
      next = Resource.parse(uri.resolve(location.replace(" ", "%20")).toString());
    } catch (IllegalArgumentException _) {
      return null;
    }
    if (next == null || redirects == MAX_REDIRECTS || isEncrypted(uri) && !isEncrypted(next)) {
      return null;
    }
    boolean isSameServer =
        next.getHost().equalsIgnoreCase(uri.getHost()) && next.getPort() == uri.getPort();
    return new WebResource(name, next, isSameServer ? user : null, redirects + 1);
  }

  @Override
  public String toString() {
    return name;
  }

  private static boolean isEncrypted(URI uri) {
    return uri.getScheme().equalsIgnoreCase("https");
  }
}
