package io.sluice.exec.function.text;

import static io.sluice.data.type.TypeKind.BOOLEAN;
import static io.sluice.data.type.TypeKind.BYTEA;
import static io.sluice.data.type.TypeKind.CHAR;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.TEXT;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Overloads;
import java.util.List;
import java.util.function.UnaryOperator;

/// Declares the functions of strings. [Strings] and [Like] compute them.
public final class StringFunctions {
  private StringFunctions() {}

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "||" -> {
        text(f, Strings::join, TEXT, TEXT);
        f.of(BYTEA, BYTEA).returns(BYTEA, Kernel.toText(Strings::join));
      }
      case "~~" -> Like.declare(f, false);
      case "~~*" -> Like.declare(f, true);
      case "like_escape" -> text(f, Like::withStandardEscape, TEXT, TEXT);
      case "length" -> {
        declare("char_length", f);
        f.of(BYTEA).total().returns(INTEGER, Kernel.toLane(Strings::byteLength));
      }
      case "char_length", "character_length" ->
          f.of(TEXT).total().returns(INTEGER, (Kernel.OfStoredText) Strings::lengths);
      case "octet_length" -> {
        for (TypeKind kind : List.of(TEXT, CHAR, BYTEA)) {
          f.of(kind).total().returns(INTEGER, Kernel.toLane(Strings::byteLength));
        }
      }
      case "substring", "substr" -> {
        f.of(TEXT, INTEGER).total().returns(TEXT, Kernel.toText(Strings::substring));
        f.of(TEXT, INTEGER, INTEGER)
            .totalIf(arguments -> Overloads.literal(arguments, 2) instanceof Long n && n >= 0)
            .returns(TEXT, Kernel.toText(Strings::substring));
      }
      case "left" -> text(f, Strings::left, TEXT, INTEGER);
      case "right" -> text(f, Strings::right, TEXT, INTEGER);
      case "strpos" -> f.of(TEXT, TEXT).total().returns(INTEGER, Kernel.toLane(Strings::position));
      case "starts_with" ->
          f.of(TEXT, TEXT).total().returns(BOOLEAN, Kernel.toLane(Strings::startsWith));
      case "btrim" -> trim(f, true, true);
      case "ltrim" -> trim(f, true, false);
      case "rtrim" -> trim(f, false, true);
      case "lower" -> f.of(TEXT).total().returns(TEXT, Kernel.toText(Strings::lower));
      case "upper" -> f.of(TEXT).total().returns(TEXT, Kernel.toText(Strings::upper));
      case "initcap" -> text(f, Strings::initcap, TEXT);
      case "replace" -> text(f, Strings::replace, TEXT, TEXT, TEXT);
      case "repeat" -> text(f, Strings::repeat, TEXT, INTEGER);
      case "reverse" -> text(f, Strings::reverse, TEXT);
      case "lpad" -> pad(f, true);
      case "rpad" -> pad(f, false);
      case "split_part" -> text(f, Strings::splitPart, TEXT, TEXT, INTEGER);
      case "ascii" -> f.of(TEXT).total().returns(INTEGER, Kernel.toLane(Strings::firstCodePoint));
      case "chr" -> text(f, Strings::character, INTEGER);
      case "translate" ->
          f.of(TEXT, TEXT, TEXT).specializes(_ -> SqlType.TEXT, _ -> Translation.kernel());
      case "overlay" -> {
        text(f, Strings::overlay, TEXT, TEXT, INTEGER);
        text(f, Strings::overlay, TEXT, TEXT, INTEGER, INTEGER);
      }
      case "bit_length" -> f.of(TEXT).returns(INTEGER, ByteFunctions.bitLength());
      case "to_hex" -> digits(f, 16);
      case "to_oct" -> digits(f, 8);
      case "to_bin" -> digits(f, 2);
      case "casefold" -> rewrite(f, UnicodeText::fold);
      case "unistr" -> rewrite(f, UnicodeText::unescape);
      case "normalize" -> {
        text(f, UnicodeText::normalize, TEXT);
        text(f, UnicodeText::normalize, TEXT, TEXT);
      }
      case "is_normalized" -> {
        f.of(TEXT).returns(BOOLEAN, Kernel.toLane(UnicodeText::isNormalized));
        f.of(TEXT, TEXT).returns(BOOLEAN, Kernel.toLane(UnicodeText::isNormalized));
      }
      default -> {}
    }
  }

  private static void text(Overloads f, Kernel.TextOperation operation, TypeKind... parameters) {
    f.of(parameters).returns(TEXT, Kernel.toText(operation));
  }

  private static void rewrite(Overloads f, UnaryOperator<String> operation) {
    text(f, (in, row, out) -> out.append(operation.apply(in.getString(0, row))), TEXT);
  }

  /// A negative number shows its two's complement.
  private static void digits(Overloads f, int radix) {
    text(
        f,
        (in, row, out) -> out.append(Integer.toUnsignedString((int) in.getLong(0, row), radix)),
        INTEGER);
    text(
        f,
        (in, row, out) -> out.append(Long.toUnsignedString(in.getLong(0, row), radix)),
        TypeKind.BIGINT);
  }

  private static void trim(Overloads f, boolean atStart, boolean atEnd) {
    Kernel.TextOperation trim = (in, row, out) -> Strings.trim(in, row, atStart, atEnd, out);
    text(f, trim, TEXT);
    text(f, trim, TEXT, TEXT);
  }

  private static void pad(Overloads f, boolean atStart) {
    Kernel.TextOperation pad = (in, row, out) -> Strings.pad(in, row, atStart, out);
    text(f, pad, TEXT, INTEGER);
    text(f, pad, TEXT, INTEGER, TEXT);
  }
}
