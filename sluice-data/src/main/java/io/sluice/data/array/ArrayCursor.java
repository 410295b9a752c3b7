package io.sluice.data.array;

import io.sluice.data.vector.TextKeys;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.VectorBuilder;

/// Goes through the elements of one array at a time.
public final class ArrayCursor {
  private final ElementCodec codec;
  private byte[] bytes = {};
  private int start;
  private int next;
  private int keyEnd;
  private boolean hasNotes;
  private int index;

  ArrayCursor(ElementCodec codec) {
    this.codec = codec;
  }

  /// Moves before the first element of a row that is not NULL.
  public ArrayCursor open(TextVector arrays, int row) {
    bytes = arrays.bytes();
    start = arrays.start(row);
    next = start;
    keyEnd = TextKeys.end(arrays, row);
    hasNotes = keyEnd < arrays.end(row);
    index = 0;
    return this;
  }

  /// Moves past so many elements of a row. Within the array that it is in already, it goes on from
  /// where it stands, so rising subscripts pass over the array once. The bytes must not have
  /// changed since.
  public ArrayCursor seek(TextVector arrays, int row, int skipped) {
    if (bytes != arrays.bytes() || start != arrays.start(row) || skipped < index) {
      open(arrays, row);
    }
    skip(skipped - index);
    return this;
  }

  /// Passes up to `most` elements, and returns their number.
  public int skip(int most) {
    int count = 0;
    if (codec.width() > 0) {
      count = Math.min(most, (keyEnd - 1 - next) / (1 + codec.width()));
      next += count * (1 + codec.width());
    } else {
      for (; count < most && bytes[next] != ArrayCodec.END; count++) {
        next = bytes[next] == ArrayCodec.NULL ? next + 1 : codec.keyEnd(bytes, next + 1);
      }
    }
    index += count;
    return count;
  }

  /// Appends up to `most` elements, and returns their number.
  public int read(int most, VectorBuilder out) {
    int count = 0;
    for (; count < most && bytes[next] != ArrayCodec.END; count++, index++) {
      if (bytes[next++] == ArrayCodec.NULL) {
        out.appendNull();
        next += codec.width();
      } else {
        long note =
            hasNotes ? ElementCodec.readNumber(bytes, keyEnd + index * Long.BYTES, Long.BYTES) : 0;
        next = codec.read(bytes, next, note, out);
      }
    }
    return count;
  }
}
