package io.sluice.files.parquet;

import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.Type;

/// Lays values end to end, from the form that [StoredColumn#store] gives them.
final class PlainEncoder {
  private PlainEncoder() {}

  static void write(Type type, Vector values, int from, int to, ByteBuilder out) {
    if (values instanceof TextVector text) {
      for (int i = from; i < to; i++) {
        if (type == Type.BYTE_ARRAY) {
          LittleEndian.appendInt(out, text.end(i) - text.start(i));
        }
        out.append(text.bytes(), text.start(i), text.end(i));
      }
      return;
    }
    long[] lane = ((LongVector) values).values();
    int count = to - from;
    int length =
        switch (type) {
          case BOOLEAN -> Math.ceilDiv(count, 8);
          case INT32, FLOAT -> count * Integer.BYTES;
          default -> count * Long.BYTES;
        };
    byte[] bytes = out.reserve(length);
    int start = out.length();
    switch (type) {
      case BOOLEAN -> {
        Arrays.fill(bytes, start, start + length, (byte) 0);
        for (int i = 0; i < count; i++) {
          bytes[start + (i >>> 3)] |= (byte) (lane[from + i] << (i & 7));
        }
      }
      case INT32 -> {
        for (int i = 0; i < count; i++) {
          LittleEndian.putInt(bytes, start + i * Integer.BYTES, (int) lane[from + i]);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          float value = (float) Double.longBitsToDouble(lane[from + i]);
          LittleEndian.putInt(bytes, start + i * Integer.BYTES, Float.floatToRawIntBits(value));
        }
      }
      default ->
          ByteBuffer.wrap(bytes, start, length)
              .order(ByteOrder.LITTLE_ENDIAN)
              .asLongBuffer()
              .put(lane, from, count);
    }
    out.setLength(start + length);
  }
}
