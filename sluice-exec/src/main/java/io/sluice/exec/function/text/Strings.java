package io.sluice.exec.function.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.function.scalar.IntegerFunctions;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// Operations on one row's strings, which stay UTF-8. Positions and lengths count characters, or
/// the bytes of a `bytea`. Letter case follows Unicode's simple mappings.
public final class Strings {
  private static final byte[] SPACE = {' '};

  private Strings() {}

  public static void copy(TextVector text, int row, ByteBuilder out) {
    out.append(text.bytes(), text.start(row), text.end(row));
  }

  /// The first argument as a pattern sees it: a `char(n)` with its padding.
  public static Vector padded(Arguments in) {
    if (in.type(0).kind() != TypeKind.CHAR) {
      return in.vector(0);
    }
    TextForm form = TextForm.of(in.type(0));
    return Kernel.toText((one, row, out) -> form.format(one.vector(0), row, out))
        .apply(in.with(List.of(in.type(0)), SqlType.TEXT, in.vector(0)));
  }

  static void join(Arguments in, int row, ByteBuilder out) {
    copy(in.text(0), row, out);
    copy(in.text(1), row, out);
  }

  /// In ASCII, which one pass over all the bytes shows, each is the number of its bytes.
  static Vector lengths(Arguments in) {
    int count = in.count();
    if (in.vector(0) instanceof CompressedTextVector stored) {
      TextEntries codes = stored.encoded().flat(count, in.allocator()).entries();
      if (stored.symbols().isAscii(codes.bytes(), codes.offsets()[count])) {
        return Loops.tighten(new LongVector(stored.lengths(), stored.nulls()), count);
      }
    }
    TextVector text = (TextVector) in.vector(0).decompress(count, in.allocator());
    byte[] bytes = text.bytes();
    long[] lengths = in.allocator().longs(count);
    if (text.codes() == null && Utf8.isAscii(bytes, text.start(0), text.end(count - 1))) {
      int[] offsets = text.entries().offsets();
      for (int row = 0; row < count; row++) {
        lengths[row] = offsets[row + 1] - offsets[row];
      }
    } else {
      for (int row = 0; row < count; row++) {
        lengths[row] = Utf8.length(bytes, text.start(row), text.end(row));
      }
    }
    return Loops.tighten(new LongVector(lengths, text.nulls()), count);
  }

  static long length(Arguments in, int row) {
    return length(in, 0, row);
  }

  static long byteLength(Arguments in, int row) {
    boolean isPadded = in.type(0).kind() == TypeKind.CHAR;
    long padding = isPadded ? Math.max(in.type(0).precision() - length(in, row), 0) : 0;
    return in.text(0).byteCount(row, 1) + padding;
  }

  static void substring(Arguments in, int row, ByteBuilder out) {
    long skipped = in.getLong(1, row) - 1;
    long count = in.size() > 2 ? in.getLong(2, row) : Long.MAX_VALUE;
    if (count < 0) {
      throw negativeLength();
    }
    slice(in, row, skipped, count + Math.min(skipped, 0), out);
  }

  static void left(Arguments in, int row, ByteBuilder out) {
    long count = in.getLong(1, row);
    slice(in, row, 0, count >= 0 ? count : length(in, row) + count, out);
  }

  static void right(Arguments in, int row, ByteBuilder out) {
    long count = in.getLong(1, row);
    slice(in, row, count >= 0 ? length(in, row) - count : -count, Long.MAX_VALUE, out);
  }

  static long position(Arguments in, int row) {
    TextVector text = in.text(0);
    int found = ByteSearch.indexOf(text.bytes(), text.start(row), text.end(row), in.text(1), row);
    return found < 0 ? 0 : count(in, text.bytes(), text.start(row), found) + 1;
  }

  static long startsWith(Arguments in, int row) {
    TextVector text = in.text(0);
    int start = text.start(row);
    int end = (int) Math.min(text.end(row), start + in.text(1).byteCount(row, 1));
    return ByteSearch.indexOf(text.bytes(), start, end, in.text(1), row) == start ? 1 : 0;
  }

  static void trim(Arguments in, int row, boolean atStart, boolean atEnd, ByteBuilder out) {
    byte[] bytes = in.text(0).bytes();
    int start = in.text(0).start(row);
    int end = in.text(0).end(row);
    while (atStart && start < end) {
      int next = skip(in, start, end, 1);
      if (!isTrimmed(in, row, start, next)) {
        break;
      }
      start = next;
    }
    while (atEnd && start < end) {
      int previous = previous(in, end);
      if (!isTrimmed(in, row, previous, end)) {
        break;
      }
      end = previous;
    }
    out.append(bytes, start, end);
  }

  static void lower(Arguments in, int row, ByteBuilder out) {
    changeCase(in.text(0), row, false, out);
  }

  static void upper(Arguments in, int row, ByteBuilder out) {
    changeCase(in.text(0), row, true, out);
  }

  static void initcap(Arguments in, int row, ByteBuilder out) {
    StringBuilder result = new StringBuilder();
    boolean isInWord = false;
    for (int letter : in.text(0).getString(row).codePoints().toArray()) {
      result.appendCodePoint(
          isInWord ? Character.toLowerCase(letter) : Character.toUpperCase(letter));
      isInWord = Character.isLetterOrDigit(letter);
    }
    out.append(result.toString());
  }

  static void replace(Arguments in, int row, ByteBuilder out) {
    TextVector text = in.text(0);
    int start = text.start(row);
    for (int found; (found = nextMatch(in, row, start)) >= 0; ) {
      out.append(text.bytes(), start, found);
      copy(in.text(2), row, out);
      start = found + (int) in.text(1).byteCount(row, 1);
    }
    out.append(text.bytes(), start, text.end(row));
  }

  static void splitPart(Arguments in, int row, ByteBuilder out) {
    long wanted = in.getLong(2, row);
    if (wanted == 0) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE, "field position must not be zero");
    }
    TextVector text = in.text(0);
    int step = (int) in.text(1).byteCount(row, 1);
    int start = text.start(row);
    if (wanted < 0) {
      wanted += 2;
      for (int at = nextMatch(in, row, start); at >= 0; at = nextMatch(in, row, at + step)) {
        wanted++;
      }
    }
    int end = nextMatch(in, row, start);
    for (; wanted > 1 && end >= 0; wanted--) {
      start = end + step;
      end = nextMatch(in, row, start);
    }
    if (wanted == 1) {
      out.append(text.bytes(), start, end < 0 ? text.end(row) : end);
    }
  }

  static void repeat(Arguments in, int row, ByteBuilder out) {
    TextVector text = in.text(0);
    cycle(text.bytes(), text.start(row), text.end(row), length(in, row) * in.getLong(1, row), out);
  }

  static void pad(Arguments in, int row, boolean atStart, ByteBuilder out) {
    long wanted = in.getLong(1, row);
    if (!atStart) {
      slice(in, row, 0, wanted, out);
    }
    long missing = wanted - length(in, row);
    if (in.size() > 2) {
      cycle(in.text(2).bytes(), in.text(2).start(row), in.text(2).end(row), missing, out);
    } else {
      cycle(SPACE, 0, 1, missing, out);
    }
    if (atStart) {
      slice(in, row, 0, wanted, out);
    }
  }

  static void reverse(Arguments in, int row, ByteBuilder out) {
    TextVector text = in.text(0);
    for (int end = text.end(row); end > text.start(row); ) {
      int previous = previous(in, end);
      out.append(text.bytes(), previous, end);
      end = previous;
    }
  }

  static long firstCodePoint(Arguments in, int row) {
    String text = in.text(0).getString(row);
    return text.isEmpty() ? 0 : text.codePointAt(0);
  }

  static void character(Arguments in, int row, ByteBuilder out) {
    int code = (int) in.getLong(0, row);
    if (code <= 0
        || code > Character.MAX_CODE_POINT
        || Character.getType(code) == Character.SURROGATE) {
      throw new SluiceException(
          code < 0 ? SqlState.INVALID_PARAMETER_VALUE : SqlState.PROGRAM_LIMIT_EXCEEDED,
          "no character has the number " + code);
    }
    out.append(Character.toString(code));
  }

  static void overlay(Arguments in, int row, ByteBuilder out) {
    long kept = in.getLong(2, row) - 1;
    if (kept < 0) {
      throw negativeLength();
    }
    long replaced = in.size() > 3 ? in.getLong(3, row) : length(in, 1, row);
    if (kept + replaced >= Integer.MAX_VALUE) {
      throw IntegerFunctions.outOfRange(TypeKind.INTEGER);
    }
    slice(in, row, 0, kept, out);
    copy(in.text(1), row, out);
    slice(in, row, kept + replaced, Long.MAX_VALUE, out);
  }

  private static SluiceException negativeLength() {
    return new SluiceException(SqlState.SUBSTRING_ERROR, "negative substring length not allowed");
  }

  private static boolean isBytes(Arguments in) {
    return in.type(0).kind() == TypeKind.BYTEA;
  }

  private static long length(Arguments in, int index, int row) {
    return count(in, in.text(index).bytes(), in.text(index).start(row), in.text(index).end(row));
  }

  private static int count(Arguments in, byte[] bytes, int start, int end) {
    return isBytes(in) ? end - start : Utf8.length(bytes, start, end);
  }

  private static int skip(Arguments in, int start, int end, long count) {
    return isBytes(in)
        ? start + Math.clamp(count, 0, end - start)
        : Utf8.skip(in.text(0).bytes(), start, end, count);
  }

  private static int previous(Arguments in, int end) {
    return isBytes(in) ? end - 1 : Utf8.previous(in.text(0).bytes(), end);
  }

  /// Negative numbers count as zero.
  private static void slice(Arguments in, int row, long skipped, long count, ByteBuilder out) {
    TextVector text = in.text(0);
    byte[] bytes = text.bytes();
    int end = text.end(row);
    int start = skip(in, text.start(row), end, skipped);
    out.append(bytes, start, count >= end - start ? end : skip(in, start, end, count));
  }

  /// Writes so many characters, going round and round the given ones.
  private static void cycle(byte[] bytes, int start, int end, long characters, ByteBuilder out) {
    if (start == end || characters <= 0) {
      return;
    }
    int perRound = Utf8.length(bytes, start, end);
    out.reserve(characters / perRound * (end - start));
    int first = out.length();
    int total = (int) (characters / perRound * (end - start));
    out.append(bytes, start, start + Math.min(end - start, total));
    // What is written already is copied, so that the rounds double with each call.
    for (int done = out.length() - first; done < total; done = out.length() - first) {
      out.append(out.bytes(), first, first + Math.min(done, total - done));
    }
    out.append(bytes, start, Utf8.skip(bytes, start, end, characters % perRound));
  }

  /// Where the second argument next occurs in the first, or -1. An empty one occurs nowhere.
  private static int nextMatch(Arguments in, int row, int from) {
    return in.text(1).byteCount(row, 1) == 0
        ? -1
        : ByteSearch.indexOf(in.text(0).bytes(), from, in.text(0).end(row), in.text(1), row);
  }

  private static boolean isTrimmed(Arguments in, int row, int start, int end) {
    byte[] bytes = in.text(0).bytes();
    if (in.size() == 1) {
      return bytes[start] == ' ';
    }
    TextVector set = in.text(1);
    return ByteSearch.indexOf(set.bytes(), set.start(row), set.end(row), bytes, start, end) >= 0;
  }

  private static void changeCase(TextVector text, int row, boolean toUpper, ByteBuilder out) {
    int start = out.length();
    copy(text, row, out);
    byte[] bytes = out.bytes();
    int firstLetter = toUpper ? 'a' : 'A';
    int allBits = 0;
    for (int i = start; i < out.length(); i++) {
      int letter = bytes[i] - firstLetter;
      allBits |= bytes[i];
      bytes[i] ^= (byte) (~(letter | 25 - letter) >> 31 & 0x20);
    }
    if (allBits < 0) {
      IntUnaryOperator change = toUpper ? Character::toUpperCase : Character::toLowerCase;
      int[] letters = text.getString(row).codePoints().map(change).toArray();
      out.setLength(start);
      out.append(new String(letters, 0, letters.length));
    }
  }
}
