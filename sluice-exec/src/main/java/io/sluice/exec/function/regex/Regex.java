package io.sluice.exec.function.regex;

import io.sluice.exec.function.text.ByteSearch;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A compiled regular expression. Thread-safe.
final class Regex {
  private final String pattern;
  private final String flagLetters;
  private final boolean isGlobal;
  private final int groups;
  private final long size;
  private final byte[] required;
  private final boolean isPlainText;
  private final Program ascii;
  private final @Nullable Backtracker backtracker;
  private volatile @Nullable Program unicode;

  Regex(String pattern, String flagLetters) {
    this.pattern = pattern;
    this.flagLetters = flagLetters;
    isGlobal = Flags.of(flagLetters).isGlobal();
    RegexParser parser = new RegexParser(pattern, flagLetters, CharSet.ASCII);
    Term term = parser.parse();
    groups = parser.groups();
    size = term.size();
    ascii = new Program(term, groups, Alphabet.ASCII, () -> CharSet.named("word", CharSet.ASCII));
    backtracker = Backtracker.of(term, groups);
    String text = requiredText(term);
    required = text.getBytes(StandardCharsets.UTF_8);
    isPlainText = text.equals(pattern);
  }

  boolean isGlobal() {
    return isGlobal;
  }

  int groups() {
    return groups;
  }

  /// The most steps that one character of a text costs.
  long size() {
    return size;
  }

  /// Whether every text that passes [#mayMatch] matches.
  boolean isPlainText() {
    return isPlainText;
  }

  /// A quick test for the literal text that every match holds.
  boolean mayMatch(byte[] bytes, int start, int end) {
    return ByteSearch.indexOf(bytes, start, end, required, 0, required.length) >= 0;
  }

  /// Null unless the pattern is simple.
  @Nullable Backtracker backtracker() {
    return backtracker;
  }

  /// The program for all of Unicode costs more, so it waits for a text that needs it.
  Program program(boolean isAscii) {
    Program known = isAscii ? ascii : unicode;
    if (known == null) {
      Term term = new RegexParser(pattern, flagLetters, CharSet.UNICODE).parse();
      known =
          new Program(
              term, groups, Alphabet.of(term), () -> CharSet.named("word", CharSet.UNICODE));
      unicode = known;
    }
    return known;
  }

  /// The longest run of plain ASCII characters outside any group.
  private static String requiredText(Term term) {
    String longest = "";
    StringBuilder run = new StringBuilder();
    for (Term part : term instanceof Term.Sequence(var terms) ? terms : List.<Term>of()) {
      if (part instanceof Term.Chars(CharSet set) && set.literal() >= 0) {
        run.append((char) set.literal());
      } else {
        longest = run.length() > longest.length() ? run.toString() : longest;
        run.setLength(0);
      }
    }
    return run.length() > longest.length() ? run.toString() : longest;
  }
}
