package io.sluice.exec.function.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Memo;
import io.sluice.plan.Quoting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A compiled template of `format`.
final class Printf {
  private static final Pattern SPECIFIER =
      Pattern.compile(
          "%%|%(?:(?<position>\\d++)\\$)?(?<left>-*+)(?:(?<width>\\d++)|(?<star>\\*)(?:(?<widthPosition>\\d++)\\$)?)?(?<type>.?)");
  private static final int NEXT = 0;
  private static final int NONE = -1;

  /// Text to copy, and then an argument.
  ///
  /// @param position the argument's, or [#NEXT]
  /// @param widthPosition that of the argument with the width, or [#NEXT] or [#NONE]
  private record Slot(
      String before, int position, boolean isLeft, int width, int widthPosition, char type) {}

  private final List<Slot> slots = new ArrayList<>();
  private final String end;

  private Printf(String template) {
    StringBuilder text = new StringBuilder();
    Matcher found = SPECIFIER.matcher(template);
    while (found.find()) {
      boolean isPercent = found.group().equals("%%");
      found.appendReplacement(text, isPercent ? "%" : "");
      if (!isPercent) {
        slots.add(slot(text.toString(), found));
        text.setLength(0);
      }
    }
    end = found.appendTail(text).toString();
  }

  static Kernel kernel() {
    Memo<Printf> templates = new Memo<>(Printf::new);
    return in -> {
      List<TextForm> forms =
          in.types().stream().map(type -> TextForm.of(type, in.clock().zone())).toList();
      return Kernel.toText(
              (_, row, out) -> templates.get(in.text(0), row).write(in, forms, row, out))
          .apply(in.with(List.of(SqlType.TEXT), SqlType.TEXT, in.vector(0)));
    };
  }

  private static Slot slot(String before, Matcher found) {
    String type = found.group("type");
    if (type.isEmpty() || !"sIL".contains(type)) {
      throw invalid(
              type.isEmpty()
                  ? "unterminated format() type specifier"
                  : "unrecognized format() type specifier \"" + type + "\"")
          .hint("For a single \"%\" use \"%%\".");
    }
    String width = found.group("width");
    return new Slot(
        before,
        position(found.group("position")),
        !found.group("left").isEmpty(),
        width == null ? 0 : integer(width),
        found.group("star") == null ? NONE : position(found.group("widthPosition")),
        type.charAt(0));
  }

  private void write(Arguments in, List<TextForm> forms, int row, ByteBuilder out) {
    int last = 0;
    for (Slot slot : slots) {
      long width = slot.width();
      if (slot.widthPosition() != NONE) {
        last = slot.widthPosition() == NEXT ? last + 1 : slot.widthPosition();
        String written = argument(in, forms, last, row);
        width = written == null ? 0 : integer(written);
      }
      last = slot.position() == NEXT ? last + 1 : slot.position();
      String text = quoted(slot.type(), argument(in, forms, last, row));
      long padding = Math.abs(width) - text.codePointCount(0, text.length());
      boolean isLeft = slot.isLeft() || width < 0;
      out.append(slot.before());
      pad(isLeft ? 0 : padding, out);
      out.append(text);
      pad(isLeft ? padding : 0, out);
    }
    out.append(end);
  }

  private static String quoted(char type, @Nullable String text) {
    if (type == 'L') {
      return Quoting.literal(text);
    } else if (text == null && type == 'I') {
      throw new SluiceException(
          SqlState.NULL_VALUE_NOT_ALLOWED, "null values cannot be formatted as an SQL identifier");
    }
    return text == null ? "" : type == 'I' ? Quoting.name(text) : text;
  }

  private static @Nullable String argument(Arguments in, List<TextForm> forms, int index, int row) {
    if (index >= in.size()) {
      throw invalid("too few arguments for format()");
    }
    return in.vector(index).isNull(row) ? null : forms.get(index).format(in.vector(index), row);
  }

  private static void pad(long count, ByteBuilder out) {
    if (count > 0) {
      Arrays.fill(out.reserve(count), out.length(), out.length() + (int) count, (byte) ' ');
      out.setLength(out.length() + (int) count);
    }
  }

  private static int position(@Nullable String digits) {
    if (digits != null && integer(digits) == 0) {
      throw invalid("format specifies argument 0, but arguments are numbered from 1");
    }
    return digits == null ? NEXT : integer(digits);
  }

  private static int integer(String text) {
    return ((Long) TextForm.of(SqlType.INTEGER).parse(text)).intValue();
  }

  private static SluiceException invalid(String message) {
    return new SluiceException(SqlState.INVALID_PARAMETER_VALUE, message);
  }
}
