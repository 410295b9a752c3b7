package io.sluice.files.remote;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/// Matches the keys of objects as a glob on a disk matches paths. The JDK's matcher takes only
/// paths, and not every key can be one.
final class KeyGlob {
  private static final String VISIBLE_NAME = "[^./][^/]*+";

  private KeyGlob() {}

  /// @param name what an error calls the glob
  static Predicate<String> compile(String name, String glob) {
    StringBuilder regex = new StringBuilder();
    String[] parts = glob.split("/", -1);
    for (int i = 0; i < parts.length; i++) {
      boolean isLast = i == parts.length - 1;
      if (parts[i].equals("**")) {
        regex.append("(?:" + VISIBLE_NAME + "/)*").append(isLast ? VISIBLE_NAME : "");
      } else {
        // A wildcard skips hidden names, and the empty objects that stand for folders.
        regex.append(S3Listing.isPattern(parts[i]) && !parts[i].startsWith(".") ? "(?=[^./])" : "");
        regex.append(translate(parts[i])).append(isLast ? "" : "/");
      }
    }
    try {
      return Pattern.compile(regex.toString()).asMatchPredicate();
    } catch (PatternSyntaxException _) {
      throw Resource.invalid(name, "a bracket, a brace or a range is not valid");
    }
  }

  private static String translate(String part) {
    StringBuilder regex = new StringBuilder();
    boolean isInBraces = false;
    boolean isInBrackets = false;
    int previous = 0;
    for (int code : part.codePoints().toArray()) {
      String literal = "\\x{" + Integer.toHexString(code) + "}";
      if (previous == '\\') {
        regex.append(literal);
        previous = 0;
        continue;
      }
      regex.append(
          isInBrackets
              ? code == ']' || code == '-'
                  ? Character.toString(code)
                  : code == '!' && previous == '[' ? "^/" : literal
              : switch (code) {
                case '*' -> previous == '*' ? "" : "[^/]*";
                case '?' -> "[^/]";
                case '[' -> "[";
                case '{' -> "(?:";
                case ',' -> isInBraces ? "|" : literal;
                case '}' -> isInBraces ? ")" : literal;
                case '\\' -> "";
                default -> literal;
              });
      isInBraces = isInBrackets ? isInBraces : code == '{' || isInBraces && code != '}';
      isInBrackets = isInBrackets ? code != ']' : code == '[';
      previous = code;
    }
    return regex.toString();
  }
}
