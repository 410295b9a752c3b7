package io.sluice.exec.function.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.exec.function.kernel.Arguments;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Normal forms, case folding and Unicode escapes.
final class UnicodeText {
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:(\\\\)|u?(\\p{XDigit}{4})|\\+(\\p{XDigit}{6})|U(\\p{XDigit}{8}))?");

  private UnicodeText() {}

  static void normalize(Arguments in, int row, ByteBuilder out) {
    out.append(Normalizer.normalize(in.getString(0, row), form(in, row)));
  }

  static long isNormalized(Arguments in, int row) {
    return Normalizer.isNormalized(in.getString(0, row), form(in, row)) ? 1 : 0;
  }

  static String fold(String text) {
    int[] folded = text.codePoints().map(UnicodeText::fold).toArray();
    return new String(folded, 0, folded.length);
  }

  static String unescape(String text) {
    String result =
        ESCAPE
            .matcher(text)
            .replaceAll(escape -> Matcher.quoteReplacement(character(escape.group())));
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(result)) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "invalid Unicode surrogate pair");
    }
    return result;
  }

  /// Unicode leaves the two Turkish letters alone, and folds Cherokee to capitals.
  private static int fold(int letter) {
    if (letter == 'İ' || letter == 'ı') {
      return letter;
    }
    int upper = Character.toUpperCase(letter);
    return upper >= 0x13A0 && upper <= 0x13F5 ? upper : Character.toLowerCase(upper);
  }

  private static String character(String escape) {
    if (escape.length() == 1) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "invalid Unicode escape")
          .hint("Unicode escapes must be \\XXXX, \\+XXXXXX, \\uXXXX, or \\UXXXXXXXX.");
    } else if (escape.length() == 2) {
      return "\\";
    }
    int code = Integer.parseUnsignedInt(escape.substring(escape.length() == 5 ? 1 : 2), 16);
    if (code <= 0 || code > Character.MAX_CODE_POINT) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE, "invalid Unicode code point: " + escape);
    }
    return Character.toString(code);
  }

  private static Normalizer.Form form(Arguments in, int row) {
    String name = in.size() > 1 ? in.getString(1, row) : "NFC";
    for (Normalizer.Form form : Normalizer.Form.values()) {
      if (form.name().equalsIgnoreCase(name)) {
        return form;
      }
    }
    throw new SluiceException(
        SqlState.INVALID_PARAMETER_VALUE, "invalid normalization form: " + name);
  }
}
