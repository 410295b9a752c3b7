package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.files.format.FileWindow;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/// Opens a page's definition or repetition levels. A column whose greatest level is 0 stores none.
final class Levels {
  private Levels() {}

  static @Nullable RleDecoder of(ByteCursor runs, int maxLevel) {
    return maxLevel == 0 ? null : new RleDecoder(runs, bits(maxLevel));
  }

  static @Nullable RleDecoder ofPageV1(
      @Nullable Encoding encoding, ByteCursor page, int maxLevel, int count, Allocator allocator) {
    if (maxLevel == 0) {
      return null;
    }
    if (encoding == Encoding.BIT_PACKED) {
      return of(asOneRun(page, bits(maxLevel), count, allocator), maxLevel);
    }
    Damage.check(encoding == Encoding.RLE, "levels have an encoding that is not for them");
    return of(page.slice(page.readInt()), maxLevel);
  }

  /// The first writers packed levels from the high bit on, and without runs.
  private static ByteCursor asOneRun(ByteCursor page, int bits, int count, Allocator allocator) {
    long bitCount = (long) count * bits;
    int start = page.take(Math.ceilDiv(bitCount, Byte.SIZE));
    int length = page.position() - start;
    ByteBuilder run = new ByteBuilder(allocator, length + 2 * FileWindow.PADDING);
    RleEncoder.writeVarint(Math.ceilDiv(count, Byte.SIZE) << 1 | 1, run);
    int first = run.length();
    Arrays.fill(run.bytes(), first, first + length, (byte) 0);
    for (long bit = 0; bit < bitCount; bit++) {
      long place = bit - bit % bits + bits - 1 - bit % bits;
      int value = page.bytes()[start + (int) (bit >>> 3)] >>> 7 - (bit & 7) & 1;
      run.bytes()[first + (int) (place >>> 3)] |= (byte) (value << (place & 7));
    }
    return new ByteCursor(run.bytes(), 0, first + length);
  }

  private static int bits(int maxLevel) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
  }
}
