package io.sluice.exec.function.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.plan.Expr;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `LIKE` and `ILIKE`.
final class Like {
  private Like() {}

  static void declare(Overloads f, boolean ignoresCase) {
    for (TypeKind kind : List.of(TypeKind.TEXT, TypeKind.CHAR)) {
      f.of(kind, TypeKind.TEXT)
          .totalIf(arguments -> soundPattern(arguments) != null)
          .specializes(_ -> SqlType.BOOLEAN, arguments -> kernel(arguments, ignoresCase));
    }
  }

  /// Rewrites a pattern from its own escape character to the backslash.
  static void withStandardEscape(Arguments in, int row, ByteBuilder out) {
    int[] escape = in.text(1).getString(row).codePoints().toArray();
    if (escape.length > 1) {
      throw new SluiceException(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid escape string")
          .hint("Escape string must be empty or one character.");
    }
    StringBuilder pattern = new StringBuilder();
    boolean isEscaped = false;
    for (int character : in.text(0).getString(row).codePoints().toArray()) {
      boolean escapes = !isEscaped && escape.length == 1 && character == escape[0];
      if (escapes || character == '\\' && !isEscaped) {
        pattern.append('\\');
      }
      if (!escapes) {
        pattern.appendCodePoint(character);
      }
      isEscaped = escapes;
    }
    out.append(pattern.toString());
  }

  /// A literal pattern that cannot raise.
  private static @Nullable String soundPattern(List<Expr> arguments) {
    return Overloads.literal(arguments, 1) instanceof String pattern && !pattern.endsWith("\\")
        ? pattern
        : null;
  }

  private static Kernel kernel(List<Expr> arguments, boolean ignoresCase) {
    String literal = soundPattern(arguments);
    if (literal != null) {
      LikePattern pattern = compile(literal, ignoresCase);
      if (!ignoresCase && arguments.getFirst().type().kind() != TypeKind.CHAR) {
        return (Kernel.OfStoredText)
            in -> pattern.matchAll(in.vector(0), in.count(), in.allocator());
      }
      return in -> pattern.matchAll(subject(in, ignoresCase), in.count(), in.allocator());
    }
    return in -> {
      TextVector text = subject(in, ignoresCase);
      return Kernel.toLane(
              (_, row) ->
                  compile(in.text(1).getString(row), ignoresCase).matches(text, row) ? 1 : 0)
          .apply(in);
    };
  }

  private static LikePattern compile(String pattern, boolean ignoresCase) {
    int[] letters =
        pattern.codePoints().map(c -> ignoresCase ? Character.toLowerCase(c) : c).toArray();
    return new LikePattern(new String(letters, 0, letters.length).getBytes(StandardCharsets.UTF_8));
  }

  private static TextVector subject(Arguments in, boolean ignoresCase) {
    Vector text = Strings.padded(in);
    return (TextVector) (ignoresCase ? rewrite(text, Strings::lower, in) : text);
  }

  private static Vector rewrite(Vector text, Kernel.TextOperation operation, Arguments in) {
    return Kernel.toText(operation).apply(in.with(List.of(SqlType.TEXT), SqlType.TEXT, text));
  }
}
