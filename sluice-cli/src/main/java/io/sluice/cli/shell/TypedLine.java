package io.sluice.cli.shell;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.Parser;

/// What has been typed, with the word that ends at the cursor.
///
/// @param isPath whether that word is the open end of a string
record TypedLine(String line, int cursor, String word, boolean isPath)
    implements CompletingParsedLine {
  private static final Pattern WORD = Pattern.compile("\\\\?[\\p{L}\\p{N}_$]{0,200}\\z");
  private static final Pattern ALONE = Pattern.compile("(?s)\\s*(?:quit|exit|help)\\s*");

  /// Asks for another line while a statement is open.
  static TypedLine parse(String line, int cursor, Parser.ParseContext context) {
    if (context == Parser.ParseContext.ACCEPT_LINE
        && !ALONE.matcher(line).matches()
        && !ScriptReader.isComplete(line)) {
      throw new EOFError(-1, cursor, "the statement goes on");
    }
    String before = line.substring(0, cursor);
    if (before.chars().filter(each -> each == '\'').count() % 2 == 1) {
      return new TypedLine(line, cursor, before.substring(before.lastIndexOf('\'') + 1), true);
    }
    Matcher word = WORD.matcher(before).region(Math.max(cursor - 200, 0), cursor);
    return new TypedLine(line, cursor, word.find() ? word.group() : "", false);
  }

  @Override
  public CharSequence escape(CharSequence candidate, boolean isComplete) {
    return candidate;
  }

  @Override
  public int rawWordCursor() {
    return word.length();
  }

  @Override
  public int rawWordLength() {
    return word.length();
  }

  @Override
  public int wordCursor() {
    return word.length();
  }

  @Override
  public int wordIndex() {
    return 0;
  }

  @Override
  public List<String> words() {
    return List.of(word);
  }
}
