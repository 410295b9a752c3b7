package io.sluice.data.error;

/// Writes errors for people, in the manner of psql:
///
///     column "amont" does not exist
///     LINE 1: SELECT amont FROM sales
///                    ^
///     HINT:  Did you mean "amount"?
///
/// @param script the text that holds the statement that failed
/// @param statementOffset where the statement starts in it
/// @param firstLine the number of the script's first line
public record ErrorText(String script, int statementOffset, int firstLine) {
  /// For an error that belongs to no statement.
  public static final ErrorText NO_STATEMENT = new ErrorText("", 0, 1);

  private static final int CHARS_BEFORE_CARET = 60;
  private static final int CHARS_AFTER_CARET = 40;

  public String describe(SluiceException.Report report) {
    StringBuilder text = new StringBuilder(DisplayText.visible(report.message()));
    if (report.offset() >= 0 && !script.isEmpty()) {
      text.append('\n').append(excerpt(report));
    }
    if (report.detail() != null) {
      text.append("\nDETAIL:  ").append(DisplayText.visible(report.detail()));
    }
    if (report.context() != null) {
      text.append("\nCONTEXT:  ").append(DisplayText.visible(report.context()));
    }
    if (report.hint() != null) {
      text.append("\nHINT:  ").append(DisplayText.visible(report.hint()));
    }
    return text.toString();
  }

  /// The line of the error's place or, when it has none, of the statement's start.
  public int line(SluiceException.Report report) {
    return firstLine + (int) script.chars().limit(place(report)).filter(c -> c == '\n').count();
  }

  private int place(SluiceException.Report report) {
    return Math.min(statementOffset + Math.max(report.offset(), 0), script.length());
  }

  private String excerpt(SluiceException.Report report) {
    int place = place(report);
    int lineStart = script.lastIndexOf('\n', place - 1) + 1;
    int lineBreak = script.indexOf('\n', place);
    String before = script.substring(lineStart, place);
    String after = script.substring(place, lineBreak < 0 ? script.length() : lineBreak);
    after = after.stripTrailing();

    int lengthBefore = before.codePointCount(0, before.length());
    int lengthAfter = after.codePointCount(0, after.length());
    // Room that one side leaves goes to the other.
    int room = CHARS_BEFORE_CARET + CHARS_AFTER_CARET;
    int keptBefore = Math.max(CHARS_BEFORE_CARET, room - lengthAfter);
    int keptAfter = Math.max(CHARS_AFTER_CARET, room - lengthBefore);
    if (lengthBefore > keptBefore) {
      before = "..." + before.substring(before.offsetByCodePoints(before.length(), -keptBefore));
    }
    if (lengthAfter > keptAfter) {
      after = after.substring(0, after.offsetByCodePoints(0, keptAfter)) + "...";
    }
    String head = "LINE " + line(report) + ": " + shown(before);
    return head + shown(after) + "\n" + " ".repeat(DisplayText.width(head)) + "^";
  }

  private static String shown(String sql) {
    return DisplayText.visible(sql.replace('\t', ' '));
  }
}
