package io.sluice.plan.catalog;

import java.util.regex.Pattern;

/// Tells URLs from paths, and keeps their passwords and signatures out of sight.
public final class Urls {
  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+://");
  private static final Pattern USER = Pattern.compile("(?<=://)[^/?#\\s']*@");
  private static final Pattern QUERY =
      Pattern.compile("(?i)(https?://[^?\\s']{0,2048}+\\?)(?:[^\\s']++|'')++");

  private Urls() {}

  public static boolean isUrl(String name) {
    return name.contains("://") && URL.matcher(name).lookingAt();
  }

  /// A file's name as plans and errors show it. On S3, a question mark is a wildcard.
  public static String withoutSecrets(String name) {
    if (!isUrl(name)) {
      return name;
    }
    String url = USER.matcher(name).replaceFirst("");
    return url.regionMatches(true, 0, "s3:", 0, 3) ? url : url.split("[?#]", 2)[0];
  }

  /// Any text, with the secrets of the URLs in it replaced.
  public static String redactIn(String text, String replacement) {
    return !text.contains("://")
        ? text
        : QUERY
            .matcher(USER.matcher(text).replaceAll(replacement + "@"))
            .replaceAll("$1" + replacement);
  }
}
