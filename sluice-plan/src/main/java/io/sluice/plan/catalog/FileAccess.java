package io.sluice.plan.catalog;

/// How a node gets at a file that is not on its disk. It may hold secrets, and so prints none.
public sealed interface FileAccess {
  /// A file on a web server.
  ///
  /// @param url with any user, password and query
  record Link(String url) implements FileAccess {
    @Override
    public String toString() {
      return Urls.withoutSecrets(url);
    }
  }

  /// Objects on S3. What is not given is empty.
  record S3(String endpoint, String region, String keyId, String secretKey, String sessionToken)
      implements FileAccess {
    @Override
    public String toString() {
      return "S3 in " + region;
    }
  }

  /// A temporary copy, which only the coordinator has.
  record Download(String id) implements FileAccess {}
}
