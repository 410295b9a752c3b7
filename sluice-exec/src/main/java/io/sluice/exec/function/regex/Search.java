package io.sluice.exec.function.regex;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.text.Strings;
import org.jspecify.annotations.Nullable;

/// Walks through the matches in one row after another. Positions count characters from 0.
final class Search {
  private final Arguments in;
  private final Subject subject;
  private @Nullable Regex regex;
  private @Nullable Program program;
  private @Nullable Matcher matcher;
  private final Backtracker.Attempt attempt = new Backtracker.Attempt();

  /// Null once the row is left to RE2.
  private @Nullable Backtracker backtracker;

  private int row;
  private long from;
  private int start;
  private int end;

  /// The text is the first argument.
  Search(Arguments in) {
    this.in = in;
    subject = new Subject(in);
  }

  void open(int row, Regex regex) {
    TextVector text = in.text(0);
    this.row = row;
    if (this.regex != null && !this.regex.equals(regex)) {
      // A pattern for each row may take long to compile.
      in.checkpoint().run();
    }
    this.regex = regex;
    from = 0;
    program =
        regex.mayMatch(text.bytes(), text.start(row), text.end(row))
            ? subject.open(row, regex)
            : null;
    backtracker = program != null && subject.isAscii() ? regex.backtracker() : null;
    attempt.open(text.bytes(), text.start(row), text.end(row));
  }

  Regex regex() {
    return requireNonNull(regex);
  }

  /// Anchors still see the text before the position.
  void skipTo(long position) {
    from = position;
  }

  boolean hasMatch() {
    return program != null
        && (regex().isPlainText()
            || backtracks()
            || backtracker == null && program.pattern().matcher(subject).find());
  }

  boolean next() {
    if (program == null || from > subject.characters()) {
      return false;
    }
    if (backtracks()) {
      start = attempt.start(0);
      end = attempt.end(0);
    } else if (backtracker != null || !runs(program)) {
      return false;
    }
    from = end == start ? end + 1 : end;
    return true;
  }

  private boolean backtracks() {
    boolean isFound = backtracker != null && backtracker.find(attempt, (int) from);
    if (attempt.hasGivenUp()) {
      backtracker = null;
    }
    return isFound && backtracker != null;
  }

  private boolean runs(Program chosen) {
    matcher = chosen.pattern().matcher(subject.first(subject.characters()));
    if (!matcher.find((int) from)) {
      return false;
    }
    start = matcher.start();
    end = matcher.end();
    if (chosen.prefersShortest()) {
      shorten();
    }
    return true;
  }

  /// Moves on by so many matches.
  boolean next(long count) {
    for (long i = 0; i < count; i++) {
      if (!next()) {
        return false;
      }
    }
    return true;
  }

  /// Where a group starts, or -1 if it took no part. Group 0 is the match.
  int start(int group) {
    if (backtracker != null) {
      return attempt.start(group);
    }
    return group == 0 ? start : withGroups().start(requireNonNull(program).groupIndex(group));
  }

  int end(int group) {
    if (backtracker != null) {
      return attempt.end(group);
    }
    return group == 0 ? end : withGroups().end(requireNonNull(program).groupIndex(group));
  }

  /// Only after a match.
  int length() {
    return subject.characters();
  }

  /// Only after a match.
  void copy(int first, int limit, ByteBuilder out) {
    subject.copy(first, limit, out);
  }

  void copyRest(int first, ByteBuilder out) {
    if (program == null) {
      Strings.copy(in.text(0), row, out);
    } else {
      subject.copy(first, subject.characters(), out);
    }
  }

  /// Appends a group's text, or NULL.
  void appendGroup(int group, TextVectorBuilder out) {
    if (start(group) < 0) {
      out.appendNull();
    } else {
      copy(start(group), end(group), out.bytes());
      out.endValue();
    }
  }

  /// RE2 has no shortest match, so the text is cut, by bisection, for as long as it still matches.
  private void shorten() {
    int tooShort = start - 1;
    for (int limit = end - 1; limit > tooShort; limit = tooShort + end >> 1) {
      if (!matchesUpTo(limit)) {
        tooShort = limit;
      }
    }
  }

  private boolean matchesUpTo(int limit) {
    Matcher cut = requireNonNull(program).bounded().matcher(subject.first(limit + 1));
    if (!cut.find(start) || cut.start() != start) {
      return false;
    }
    matcher = cut;
    end = cut.end() - 1;
    return true;
  }

  /// RE2/J finds groups in a second pass over the match and one more character, where `$` may match
  /// wrongly. The bounded pattern cannot be misled in that way.
  private Matcher withGroups() {
    Matcher found = requireNonNull(matcher);
    if (found.pattern().equals(requireNonNull(program).pattern())
        && program.seesEnd()
        && end + 1 < subject.characters()) {
      matchesUpTo(end);
    }
    return requireNonNull(matcher);
  }
}
