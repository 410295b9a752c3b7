package io.sluice.files.remote;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.FileAccess;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/// Something to ask a server for.
interface Resource {
  static Resource of(String name, FileAccess access) {
    return access instanceof FileAccess.S3 s3
        ? S3Resource.object(name, s3)
        : WebResource.of(name, ((FileAccess.Link) access).url());
  }

  /// Without secrets.
  String name();

  /// A new request each time, since a signature has a date.
  HttpRequest.Builder request();

  /// Null if the redirection is not to be followed.
  default @Nullable Resource redirectedTo(String location) {
    return null;
  }

  /// Adds advice to the error for a refusal.
  default SluiceException explain(SluiceException error, Reply reply) {
    return error;
  }

  static SluiceException invalid(String name, String reason) {
    return new SluiceException(
        SqlState.INVALID_PARAMETER_VALUE, "invalid URL \"" + name + "\": " + reason);
  }

  /// Null unless it is a well-formed address of a web server.
  static @Nullable URI parse(String url) {
    try {
      URI uri = new URI(url.replace(" ", "%20"));
      return uri.getHost() != null
              && uri.getPort() <= 0xFFFF
              && String.valueOf(uri.getScheme()).matches("(?i)https?")
          ? uri
          : null;
    } catch (URISyntaxException _) {
      return null;
    }
  }
}
