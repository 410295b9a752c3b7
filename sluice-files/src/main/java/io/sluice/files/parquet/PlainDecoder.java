package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/// Decodes values that are laid end to end.
final class PlainDecoder implements ValueDecoder {
  private final SchemaElement element;
  private final ByteCursor input;
  private long bitsRead;

  PlainDecoder(SchemaElement element, ByteCursor input) {
    this.element = element;
    this.input = input;
  }

  /// The bytes of every value, or 0 for booleans and strings of any length.
  static int width(SchemaElement element) {
    return switch (Damage.present(element.type)) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> element.type_length;
    };
  }

  /// Copies strings that lie end to end from `start` on.
  static Vector copyBytes(byte[] source, int start, int[] offsets, int count, Allocator allocator) {
    byte[] bytes = allocator.bytes(offsets[count]);
    System.arraycopy(source, start, bytes, 0, offsets[count]);
    return new TextVector(new TextEntries(bytes, offsets, count, false), null, null);
  }

  @Override
  public Vector read(int count, Allocator allocator) {
    return switch (Damage.present(element.type)) {
      case BOOLEAN -> readBits(count, allocator);
      case INT32, FLOAT -> readInts(count, allocator);
      case INT64, DOUBLE -> readLongs(count, allocator);
      case INT96, FIXED_LEN_BYTE_ARRAY -> readFixed(count, allocator);
      case BYTE_ARRAY -> readStrings(input, count, null, count, allocator);
    };
  }

  private Vector readBits(int count, Allocator allocator) {
    input.duplicate().take(Math.ceilDiv(bitsRead + count, 8));
    byte[] bytes = input.bytes();
    long first = 8L * input.position() + bitsRead;
    long[] values = allocator.longs(count);
    for (int i = 0; i < count; i++) {
      values[i] = LittleEndian.bitsAt(bytes, first + i) & 1;
    }
    bitsRead += count;
    return new LongVector(values, null);
  }

  private Vector readInts(int count, Allocator allocator) {
    byte[] bytes = input.bytes();
    int start = input.take((long) count * Integer.BYTES);
    long[] values = allocator.longs(count);
    for (int i = 0; i < count; i++) {
      values[i] = LittleEndian.getInt(bytes, start + i * Integer.BYTES);
    }
    return new LongVector(values, null);
  }

  private Vector readLongs(int count, Allocator allocator) {
    int start = input.take((long) count * Long.BYTES);
    long[] values = allocator.longs(count);
    ByteBuffer.wrap(input.bytes(), start, count * Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(values, 0, count);
    return new LongVector(values, null);
  }

  private Vector readFixed(int count, Allocator allocator) {
    int width = width(element);
    Damage.check(width > 0, "a fixed length is not positive");
    int start = input.take((long) count * width);
    int[] offsets = allocator.ints(count + 1);
    for (int i = 0; i <= count; i++) {
      offsets[i] = i * width;
    }
    return copyBytes(input.bytes(), start, offsets, count, allocator);
  }

  /// Passes `rowCount` strings, and copies the selected ones, or all.
  static Vector readStrings(
      ByteCursor input, int rowCount, int @Nullable [] selected, int count, Allocator allocator) {
    input.duplicate().take((long) rowCount * Integer.BYTES);
    // The page is seen as entries, of which every other is a length.
    int[] offsets = allocator.ints(2 * rowCount + 1);
    offsets[0] = input.position();
    for (int row = 0; row < rowCount; row++) {
      int length = input.readInt();
      offsets[2 * row + 1] = input.take(length);
      offsets[2 * row + 2] = input.position();
    }
    int[] entries = allocator.ints(count);
    for (int i = 0; i < count; i++) {
      entries[i] = 2 * (selected == null ? i : selected[i]) + 1;
    }
    Vector strings =
        new TextVector(new TextEntries(input.bytes(), offsets, 2 * rowCount, false), entries, null)
            .flatten(0, count, allocator);
    allocator.free(entries);
    allocator.free(offsets);
    return strings;
  }
}
