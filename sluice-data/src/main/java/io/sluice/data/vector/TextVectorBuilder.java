package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// Builds a [TextVector] without codes.
public final class TextVectorBuilder extends VectorBuilder {
  private static final int GUESSED_BYTES_PER_ROW = 8;

  private final ByteBuilder bytes;
  private int[] offsets;

  public TextVectorBuilder(SqlType type, Allocator allocator, int capacity) {
    super(type, allocator, capacity);
    bytes = new ByteBuilder(allocator, Math.min(this.capacity, 1 << 20) * GUESSED_BYTES_PER_ROW);
    offsets = allocator.ints(this.capacity + 1);
    offsets[0] = 0;
  }

  /// Where a value is written piece by piece, before [#endValue].
  public ByteBuilder bytes() {
    return bytes;
  }

  public void endValue() {
    reserve(1);
    offsets[++size] = bytes.length();
  }

  public void appendBytes(byte[] source, int start, int end) {
    bytes.append(source, start, end);
    endValue();
  }

  @Override
  public void clear() {
    super.clear();
    bytes.setLength(0);
  }

  @Override
  void growValues() {
    int[] grown = allocator.ints(capacity + 1);
    System.arraycopy(offsets, 0, grown, 0, size + 1);
    allocator.free(offsets);
    offsets = grown;
  }

  @Override
  void copyValues(Vector source, int from, int count) {
    TextVector text = (TextVector) source;
    text.copyBytes(from, count, bytes.reserve(text.byteCount(from, count)), offsets, size);
    bytes.setLength(offsets[size + count]);
  }

  @Override
  void appendPlaceholder() {
    endValue();
  }

  @Override
  void appendBoxed(Object value) {
    if (value instanceof ByteBuffer buffer) {
      buffer.get(
          buffer.position(), bytes.reserve(buffer.remaining()), bytes.length(), buffer.remaining());
      bytes.setLength(bytes.length() + buffer.remaining());
    } else {
      bytes.append((String) value);
    }
    endValue();
  }

  @Override
  Vector view(boolean @Nullable [] nulls) {
    return new TextVector(new TextEntries(bytes.bytes(), offsets, size, false), null, nulls);
  }
}
