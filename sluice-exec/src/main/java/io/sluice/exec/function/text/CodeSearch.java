package io.sluice.exec.function.text;

import io.sluice.data.text.Utf8;
import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextEntries;
import java.util.Arrays;

/// Finds where a needle may lie in compressed text, without decoding it.
///
/// This is the shift-or search of Baeza-Yates and Gonnet, taking a whole symbol at each step. The
/// state's bit `63 - i` is zero when the last `i + 1` bytes begin the needle. Seven more bits carry
/// a match to the end of its symbol.
final class CodeSearch {
  /// A step keeps the length of its symbol in the low bits, which is where a shift takes it from.
  private static final long LENGTH_BITS = Long.SIZE - 1;

  private static final int MAX_NEEDLE_BYTES = 48;

  private final long[] stepsOfBytes = new long[SymbolTable.CODE_COUNT];
  private final long[] stepsOfCodes = new long[SymbolTable.CODE_COUNT];
  private final long matchBits;

  CodeSearch(byte[] needle, SymbolTable symbols) {

    int length = Math.min(needle.length, MAX_NEEDLE_BYTES);
    Arrays.fill(stepsOfBytes, -1L << -length | 1);
    for (int i = 0; i < length; i++) {
      stepsOfBytes[Byte.toUnsignedInt(needle[i])] &= ~(Long.MIN_VALUE >>> i);
    }
    matchBits = 0xFF00_0000_0000_0000L >>> length - 1;
    for (int code = 0; code < SymbolTable.ESCAPE; code++) {
      long state = 0;
      for (int i = 0; i < symbols.lengths()[code]; i++) {
        state = step(state, stepsOfBytes[(int) (symbols.symbols()[code] >>> Byte.SIZE * i) & 0xFF]);
      }
      stepsOfCodes[code] = state & ~LENGTH_BITS | symbols.lengths()[code];
    }
  }

  /// Writes some rows, ascending, among which are all that have the needle. Returns their number.
  ///
  /// @param encoded rows that lie end to end
  int selectCandidates(TextEntries encoded, int count, int[] rows) {
    byte[] codes = encoded.bytes();
    int[] offsets = encoded.offsets();
    int end = offsets[count];
    long[] steps = stepsOfCodes;
    int found = 0;
    int row = 0;
    long state = -1;
    for (int next = offsets[0]; next < end; ) {
      int from = next;
      long misses = -1;
      long eight = next + Long.BYTES <= end ? Utf8.word(codes, next) : -1;
      if (!SymbolTable.hasEscape(eight)) {
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
          state = step(state, steps[(int) (eight >>> shift) & steps.length - 1]);
          misses &= state;
        }
        next += Long.BYTES;
      } else {
        int code;
        do {
          code = Byte.toUnsignedInt(codes[next++]);
          state =
              step(
                  state,
                  code == SymbolTable.ESCAPE
                      ? stepsOfBytes[Byte.toUnsignedInt(codes[next++])]
                      : steps[code]);
          misses &= state;
        } while (code != SymbolTable.ESCAPE && next < end);
      }
      if ((~misses & matchBits) != 0) {
        for (; row < count && offsets[row] < next; row++) {
          rows[found] = row;
          found += offsets[row + 1] > from ? 1 : 0;
        }
      }
    }
    return found;
  }

  private static long step(long state, long step) {
    return state >>> step | step;
  }
}
