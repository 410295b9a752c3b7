package io.sluice.data.error;

/// Text as a terminal shows it.
public final class DisplayText {
  private DisplayText() {}

  /// Spells out control characters as psql does, so that data cannot steer a terminal.
  public static String visible(String text) {
    StringBuilder shown = null;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c)) {
        if (shown == null) {
          shown = new StringBuilder().append(text, 0, i);
        }
        shown.append(escape(c));
      } else if (shown != null) {
        shown.append(c);
      }
    }
    return shown == null ? text : shown.toString();
  }

  /// The columns that text without control characters takes.
  public static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      width += codePoint < 0x300 ? 1 : width(codePoint);
      i += Character.charCount(codePoint);
    }
    return width;
  }

  private static String escape(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> (control < 0x80 ? "\\x%02X" : "\\u%04X").formatted((int) control);
    };
  }

  // The JDK lacks Unicode's East Asian Width property, so its wide blocks are listed here.
  private static int width(int c) {
    int category = Character.getType(c);
    if (category == Character.NON_SPACING_MARK
        || category == Character.ENCLOSING_MARK
        || category == Character.FORMAT) {
      return 0;
    }
    boolean isWide =
        Character.isIdeographic(c)
            || Character.isEmojiPresentation(c)
            || c >= 0x1100 && c <= 0x115F
            || c >= 0x2E80 && c <= 0xA4CF
            || c >= 0xAC00 && c <= 0xD7A3
            || c >= 0xFE30 && c <= 0xFE6F
            || c >= 0xFF01 && c <= 0xFF60
            || c >= 0xFFE0 && c <= 0xFFE6;
    return isWide ? 2 : 1;
  }
}
