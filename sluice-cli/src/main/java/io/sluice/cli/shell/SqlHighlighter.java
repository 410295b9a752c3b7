package io.sluice.cli.shell;

import io.sluice.plan.Quoting;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/// Colours key words, literals and comments as they are typed.
final class SqlHighlighter extends DefaultHighlighter {
  /// With those that may be names too.
  static final Set<String> KEY_WORDS =
      Stream.concat(
              Quoting.keyWords().stream()
                  .filter(word -> !word.startsWith("xml") && !word.startsWith("json_")),
              Stream.of(
                  """
              add alter backup begin by commit conflict copy date delete describe distribute double drop explain
              filter function if index insert key materialized merge over partition recursive replace reset revoke
              rollback role schema sequence set show summarize text truncate update vacuum view"""
                      .split("\\s", -1)))
          .collect(Collectors.toUnmodifiableSet());

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<comment>--[^\n]*+|/\\*.*?(?:\\*/|\\z))|(?<literal>'[^']*+'?|\\d[\\d.]*+)|\"[^\"]*+\"?|(?<word>[\\p{L}_][\\p{L}\\p{N}_$]*+)|.");

  @Override
  public AttributedString highlight(LineReader reader, String buffer) {
    if (reader.getSearchTerm() != null
        || buffer.chars().anyMatch(each -> Character.isISOControl(each) && each != '\n')) {
      return super.highlight(reader, buffer);
    }
    AttributedStringBuilder text = new AttributedStringBuilder();
    for (Matcher token = TOKEN.matcher(buffer); token.find(); ) {
      text.append(token.group(), styleOf(token));
    }
    return text.toAttributedString();
  }

  private static AttributedStyle styleOf(Matcher token) {
    if (token.group("comment") != null) {
      return AttributedStyle.DEFAULT.faint();
    }
    if (token.group("literal") != null) {
      return AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
    }
    return KEY_WORDS.contains(token.group().toLowerCase(Locale.ROOT))
        ? AttributedStyle.BOLD.foreground(AttributedStyle.BLUE)
        : AttributedStyle.DEFAULT;
  }
}
