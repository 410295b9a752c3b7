package io.sluice.exchange.chunk;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Bytes;
import io.sluice.data.vector.LongVector;
import java.nio.ByteBuffer;

/// A lane as its values' distances from their lower bound, in as few bytes as its bounds allow.
/// Copying to and from the disk costs several times what this does.
final class NarrowLane {
  private NarrowLane() {}

  static boolean suits(LongVector vector) {
    return vector.min() <= vector.max() && (vector.max() - vector.min()) >>> Integer.SIZE == 0;
  }

  static void put(ByteBuffer out, LongVector vector, int rows, Allocator allocator) {
    int width = width(vector.min(), vector.max());
    long[] values = vector.values();
    long min = vector.min();
    byte[] packed = allocator.bytes(rows * width);
    if (width == 1) {
      for (int row = 0; row < rows; row++) {
        packed[row] = (byte) (values[row] - min);
      }
    } else if (width == Short.BYTES) {
      for (int row = 0; row < rows; row++) {
        Bytes.SHORTS.set(packed, row * Short.BYTES, (short) (values[row] - min));
      }
    } else {
      for (int row = 0; row < rows; row++) {
        Bytes.INTS.set(packed, row * Integer.BYTES, (int) (values[row] - min));
      }
    }
    out.put(packed, 0, rows * width);
    allocator.free(packed);
  }

  /// Reads from a buffer that has an array.
  static long[] get(ByteBuffer in, long min, long max, int rows, Allocator allocator) {
    int width = width(min, max);
    long[] values = allocator.longs(rows);
    byte[] packed = in.array();
    int start = in.arrayOffset() + in.position();
    if (width == 1) {
      for (int row = 0; row < rows; row++) {
        values[row] = min + Byte.toUnsignedLong(packed[start + row]);
      }
    } else if (width == Short.BYTES) {
      for (int row = 0; row < rows; row++) {
        values[row] =
            min + Short.toUnsignedLong((short) Bytes.SHORTS.get(packed, start + row * Short.BYTES));
      }
    } else {
      for (int row = 0; row < rows; row++) {
        values[row] =
            min + Integer.toUnsignedLong((int) Bytes.INTS.get(packed, start + row * Integer.BYTES));
      }
    }
    in.position(in.position() + rows * width);
    return values;
  }

  static int width(long min, long max) {
    long span = max - min;
    return span >>> Byte.SIZE == 0 ? 1 : span >>> Short.SIZE == 0 ? Short.BYTES : Integer.BYTES;
  }
}
