package io.sluice.exec.function.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.Utf8;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// A `LIKE` pattern, as the pieces between its `%` signs. The first piece must start the text and
/// the last must end it. Each of the others takes its leftmost match, so nothing is ever retried.
final class LikePattern {
  /// Stands for `_` in a piece, since text has no zero byte.
  private static final byte ANY = 0;

  /// A shorter needle turns up in too many rows for it to pay to find those first.
  private static final int MIN_RARE_BYTES = 3;

  private static final int MAX_SEARCHES = 64;

  private final Piece[] pieces;
  private final Map<SymbolTable, CodeSearch> searches = new ConcurrentHashMap<>();

  /// The longest piece without `_`, if the pattern is open at both ends.
  private final byte @Nullable [] needle;

  LikePattern(byte[] pattern) {
    List<Piece> parsed = new ArrayList<>();
    byte[] piece = new byte[pattern.length];
    int length = 0;
    int next = 0;
    while (next < pattern.length) {
      byte character = pattern[next++];
      if (character == '%') {
        parsed.add(Piece.of(Arrays.copyOf(piece, length)));
        length = 0;
      } else if (character != '\\') {
        piece[length++] = character == '_' ? ANY : character;
      } else if (next < pattern.length) {
        piece[length++] = pattern[next++];
      } else {
        throw new SluiceException(
            SqlState.INVALID_ESCAPE_SEQUENCE, "LIKE pattern must not end with escape character");
      }
    }
    parsed.add(Piece.of(Arrays.copyOf(piece, length)));
    pieces = parsed.toArray(new Piece[0]);
    byte[] longest = {};
    for (Piece each : pieces) {
      longest = each.isLiteral() && each.bytes().length > longest.length ? each.bytes() : longest;
    }
    boolean isOpen = length == 0 && pieces[0].bytes().length == 0;
    needle = isOpen && longest.length > 0 ? longest : null;
  }

  LongVector matchAll(Vector stored, int count, Allocator allocator) {
    long[] flags = allocator.longs(count);
    if (needle != null
        && needle.length >= MIN_RARE_BYTES
        && stored instanceof CompressedTextVector compressed) {
      searchCodes(needle, compressed, count, flags, allocator);
      return new LongVector(flags, stored.nulls(), 0, 1);
    }
    TextVector text = (TextVector) stored.decompress(count, allocator);
    if (needle != null && text.codes() == null) {
      searchWholeBuffer(needle, text, count, flags);
    } else {
      for (int row = 0; row < count; row++) {
        flags[row] = matches(text, row) ? 1 : 0;
      }
    }
    return new LongVector(flags, text.nulls(), 0, 1);
  }

  boolean matches(TextVector text, int row) {
    byte[] bytes = text.bytes();
    int end = text.end(row);
    int next = pieces[0].matchAt(bytes, text.start(row), end);
    if (pieces.length == 1) {
      return next == end;
    }
    for (int i = 1; i < pieces.length - 1 && next >= 0; i++) {
      next = pieces[i].find(bytes, next, end);
    }
    return next >= 0 && pieces[pieces.length - 1].ends(bytes, next, end);
  }

  /// Decodes only the rows that may have the needle.
  private void searchCodes(
      byte[] sought, CompressedTextVector text, int count, long[] flags, Allocator allocator) {
    if (searches.size() > MAX_SEARCHES) {
      searches.clear();
    }
    CodeSearch search =
        searches.computeIfAbsent(text.symbols(), symbols -> new CodeSearch(sought, symbols));
    int[] rows = allocator.ints(count);
    int found =
        search.selectCandidates(text.encoded().flat(count, allocator).entries(), count, rows);
    long[] matches = allocator.longs(found);
    searchWholeBuffer(
        sought, text.gather(rows, found, allocator).decompress(found, allocator), found, matches);
    Arrays.fill(flags, 0, count, 0);
    for (int i = 0; i < found; i++) {
      flags[rows[i]] = matches[i];
    }
  }

  /// Looks at single rows only where the needle turns up.
  private void searchWholeBuffer(byte[] sought, TextVector text, int count, long[] flags) {
    Arrays.fill(flags, 0, count, 0);
    int[] offsets = text.entries().offsets();
    int row = 0;
    while (row < count) {
      int hit =
          ByteSearch.indexOf(text.bytes(), offsets[row], offsets[count], sought, 0, sought.length);
      if (hit < 0) {
        return;
      }
      while (offsets[row + 1] <= hit) {
        row++;
      }
      flags[row] = matches(text, row) ? 1 : 0;
      row++;
    }
  }

  private record Piece(byte[] bytes, int characters, boolean isLiteral) {
    static Piece of(byte[] bytes) {
      boolean isLiteral = true;
      for (byte each : bytes) {
        isLiteral &= each != ANY;
      }
      return new Piece(bytes, Utf8.length(bytes, 0, bytes.length), isLiteral);
    }

    /// Where a match that starts at `next` ends, or -1.
    int matchAt(byte[] text, int next, int end) {
      for (byte wanted : bytes) {
        if (next == end || wanted != ANY && wanted != text[next]) {
          return -1;
        }
        next = wanted == ANY ? Utf8.skip(text, next, end, 1) : next + 1;
      }
      return next;
    }

    /// Where the leftmost match ends, or -1.
    int find(byte[] text, int from, int end) {
      if (isLiteral) {
        int found = ByteSearch.indexOf(text, from, end, bytes, 0, bytes.length);
        return found < 0 ? -1 : found + bytes.length;
      }
      for (int start = from; start < end; start = Utf8.skip(text, start, end, 1)) {
        int matchEnd = matchAt(text, start, end);
        if (matchEnd >= 0) {
          return matchEnd;
        }
      }
      return -1;
    }

    boolean ends(byte[] text, int from, int end) {
      int start = isLiteral ? end - bytes.length : end;
      for (int i = 0; !isLiteral && i < characters && start > from; i++) {
        start = Utf8.previous(text, start);
      }
      return start >= from && matchAt(text, start, end) == end;
    }
  }
}
