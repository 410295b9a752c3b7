package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Bytes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.ShortTexts;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.function.kernel.Loops;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Spells a short text as one number: its length, and above that its bytes. That needs no table. Up
/// to seven bytes take one lane.
final class SpelledNumbers implements StandIn {
  private static final int MAX_BYTES = 2 * Long.BYTES - 1;

  static boolean suits(TextVector text, int count) {
    return longest(text, count) <= MAX_BYTES;
  }

  /// Only its 128 bits matter, since the numbers are never printed or computed with.
  @Override
  public SqlType type() {
    return SqlType.numeric(Numerics.MAX_PRECISION, 0);
  }

  @Override
  public Encoder newEncoder(Lease ownLease) {
    return SpelledNumbers::encode;
  }

  @Override
  public Vector decode(Vector numbers, int count, Scratch scratch) {
    long[] lows = numbers instanceof WideVector wide ? wide.low() : ((LongVector) numbers).values();
    byte[] bytes = scratch.bytes(count * MAX_BYTES);
    int[] offsets = scratch.ints(count + 1);
    offsets[0] = 0;
    for (int row = 0; row < count; row++) {
      long low = lows[row];
      long rest = numbers instanceof WideVector wide ? wide.high()[row] ^ low >> 63 : 0;
      Bytes.LONGS.set(bytes, offsets[row], low >>> Byte.SIZE);
      Bytes.LONGS.set(bytes, offsets[row] + Long.BYTES - 1, rest);
      offsets[row + 1] = offsets[row] + (numbers.isNull(row) ? 0 : (int) low & MAX_BYTES);
    }
    return new TextVector(new TextEntries(bytes, offsets, count, false), null, numbers.nulls());
  }

  private static @Nullable Vector encode(TextVector text, int count, Scratch scratch) {
    int longest = longest(text, count);
    if (longest > MAX_BYTES) {
      return null;
    }
    long[] lows = scratch.longs(count);
    long[] highs = scratch.longs(count);
    byte[] all = text.bytes();
    for (int row = 0; row < count; row++) {
      int start = text.start(row);
      int length = text.end(row) - start;
      boolean hasRoom = start <= all.length - MAX_BYTES;
      byte[] bytes = hasRoom ? all : Arrays.copyOfRange(all, start, start + MAX_BYTES);
      int at = hasRoom ? start : 0;
      long low = ShortTexts.word(bytes, at, length, 0) << Byte.SIZE | length;
      lows[row] = low;
      // The high half of a number that fits one lane repeats its sign.
      highs[row] = ShortTexts.word(bytes, at, length, Long.BYTES - 1) ^ low >> 63;
    }
    return longest < Long.BYTES
        ? Loops.tighten(new LongVector(lows, text.nulls()), count)
        : new WideVector(new long[][] {lows, highs}, text.nulls());
  }

  private static int longest(TextVector text, int count) {
    int longest = 0;
    for (int row = 0; row < count; row++) {
      longest = Math.max(longest, text.end(row) - text.start(row));
    }
    return longest;
  }
}
