package io.sluice.files.remote;

import com.github.davidmoten.aws.lw.client.Client;
import com.github.davidmoten.aws.lw.client.Credentials;
import com.github.davidmoten.aws.lw.client.ResponseInputStream;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.FileAccess;
import io.sluice.plan.catalog.Urls;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// An object or a page of a listing on S3. Its requests are signed if there are keys.
record S3Resource(String name, URI uri, FileAccess.S3 access) implements Resource {
  private static final Pattern NAME = Pattern.compile("(?is)s3://([a-z0-9][a-z0-9._-]*)/(.+)");

  static S3Resource object(String name, FileAccess.S3 access) {
    return new S3Resource(
        name, address(name, access, escape(keyOf(name)).replace("%2F", "/")), access);
  }

  /// Asks the bucket that the name is in.
  static S3Resource query(String name, FileAccess.S3 access, Map<String, String> parameters) {
    String query =
        parameters.entrySet().stream()
            .map(each -> each.getKey() + "=" + escape(each.getValue()))
            .collect(Collectors.joining("&", "?", ""));
    return new S3Resource(name, address(name, access, query), access);
  }

  static String keyOf(String name) {
    return parts(name).group(2);
  }

  @Override
  public HttpRequest.Builder request() {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri);
    if (access.keyId().isEmpty() != access.secretKey().isEmpty()) {
      throw new SluiceException(SqlState.INVALID_PARAMETER_VALUE, "the key for S3 is not whole")
          .hint("Set both s3_access_key_id and s3_secret_access_key, or neither.");
    }
    if (!access.keyId().isEmpty()) {
      Map<String, String> headers = signedHeaders();
      headers.remove("Host");
      headers.forEach(request::header);
    }
    return request;
  }

  @Override
  public SluiceException explain(SluiceException error, Reply reply) {
    String region = reply.header("x-amz-bucket-region");
    if (region != null && region.matches("[a-z0-9-]+") && !region.equals(access.region())) {
      return error.hint("The bucket is in another region. SET s3_region = '" + region + "'.");
    }
    return error.state() == SqlState.INSUFFICIENT_PRIVILEGE && access.keyId().isEmpty()
        ? error.hint(
            "Set s3_access_key_id and s3_secret_access_key, or start Sluice with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
        : error;
  }

  /// The library signs what it would send. It is stopped there, as its own client can neither be
  /// cancelled nor fetch ahead.
  private Map<String, String> signedHeaders() {
    Map<String, String> signed = new HashMap<>();
    Client.s3()
        .region(access.region())
        .credentials(
            access.sessionToken().isEmpty()
                ? Credentials.of(access.keyId(), access.secretKey())
                : Credentials.of(access.keyId(), access.secretKey(), access.sessionToken()))
        .httpClient(
            (_, _, headers, _, _, _) -> {
              signed.putAll(headers);
              return new ResponseInputStream(
                  () -> {}, HttpURLConnection.HTTP_OK, Map.of(), InputStream.nullInputStream());
            })
        .build()
        .url(uri.toString())
        .response();
    return signed;
  }

  /// Amazon wants the bucket in the host's name, unless a dot in it would fail the certificate.
  private static URI address(String name, FileAccess.S3 access, String rest) {
    String bucket = parts(name).group(1);
    String amazon = "s3." + access.region() + ".amazonaws.com";
    String base =
        !access.endpoint().isEmpty()
            ? endpoint(access.endpoint()) + "/" + bucket
            : bucket.matches("[a-z0-9-]+")
                ? "https://" + bucket + "." + amazon
                : "https://" + amazon + "/" + bucket;
    URI uri = access.region().matches("[\\w-]+") ? Resource.parse(base + "/" + rest) : null;
    if (uri == null || uri.getUserInfo() != null) {
      throw new SluiceException(
              SqlState.INVALID_PARAMETER_VALUE, "the S3 endpoint or region is not valid")
          .hint(
              "Set s3_endpoint to a URL such as 'https://host:9000', and s3_region to a name such as 'eu-west-1'.");
    }
    return uri;
  }

  /// The host is signed as it is sent, which is without a default port.
  private static String endpoint(String given) {
    return (Urls.isUrl(given) ? given : "https://" + given)
        .replaceFirst("/+$", "")
        .replaceFirst("(?i)^(?:(https://[^/]+):443|(http://[^/]+):80)(?=/|$)", "$1$2");
  }

  private static Matcher parts(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches() || name.endsWith("/")) {
      throw Resource.invalid(name, "it must name a bucket and a file")
          .hint("Write s3://bucket/file, or a pattern such as s3://bucket/folder/*.parquet.");
    }
    return parts;
  }

  /// As the signature wants it: everything but letters, digits and `-._~`.
  private static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }
}
