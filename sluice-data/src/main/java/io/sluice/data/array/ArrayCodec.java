package io.sluice.data.array;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextKeys;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

/// Turns elements into an array's bytes, and back. Thread-safe.
///
/// Each element is a tag and a key, and a last tag ends the array. Equal arrays have the same such
/// bytes, and their unsigned order is PostgreSQL's. What tells equal elements apart in print, such
/// as the scale of `1.0`, follows as one note for each element in a [TextKeys] suffix, unless all
/// notes are zero.
public final class ArrayCodec {
  /// As in PostgreSQL.
  public static final int MAX_LENGTH = 134_217_727;

  static final byte END = 0;
  static final byte VALUE = 1;
  static final byte NULL = 2;

  private final ElementCodec codec;

  private ArrayCodec(ElementCodec codec) {
    this.codec = codec;
  }

  public static ArrayCodec of(SqlType arrayType) {
    return new ArrayCodec(ElementCodec.of(arrayType.elementType()));
  }

  public static void checkLength(long length) {
    if (length < 0 || length > MAX_LENGTH) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "array size exceeds the maximum allowed (" + MAX_LENGTH + ")");
    }
  }

  /// Writes one array, of `count` rows from `from` on.
  public void write(Vector elements, int from, int count, ByteBuilder out) {
    checkLength(count);
    boolean hasNotes = writeKeys(elements, from, count, out);
    out.append(END);
    if (hasNotes) {
      int keyEnd = out.length();
      writeNotes(elements, from, count, out);
      TextKeys.endSuffix(out, keyEnd);
    }
  }

  /// Writes bytes that order as an element that is not NULL does, and begin no other's.
  public void writeKey(Vector elements, int row, ByteBuilder out) {
    codec.writeKey(elements, row, out);
  }

  public int length(TextVector arrays, int row) {
    return cursor().open(arrays, row).skip(Integer.MAX_VALUE);
  }

  /// Appends the elements of a row that is not NULL, and returns their number.
  public int read(TextVector arrays, int row, VectorBuilder elements) {
    return cursor().open(arrays, row).read(Integer.MAX_VALUE, elements);
  }

  public ArrayCursor cursor() {
    return new ArrayCursor(codec);
  }

  /// Returns whether an element has a note.
  private boolean writeKeys(Vector elements, int from, int count, ByteBuilder out) {
    boolean hasNotes = false;
    for (int row = from; row < from + count; row++) {
      if (elements.isNull(row)) {
        out.append(NULL);
        // Elements of one width can be found without a search.
        for (int i = 0; i < codec.width(); i++) {
          out.append(0);
        }
      } else {
        out.append(VALUE);
        codec.writeKey(elements, row, out);
        hasNotes |= codec.note(elements, row) != 0;
      }
    }
    return hasNotes;
  }

  private void writeNotes(Vector elements, int from, int count, ByteBuilder out) {
    for (int row = from; row < from + count; row++) {
      ElementCodec.writeNumber(
          elements.isNull(row) ? 0 : codec.note(elements, row), Long.BYTES, out);
    }
  }

  /// Writes one array after another, each from any number of vectors. For one thread.
  public final class Writer {
    /// Empty as long as all notes are zero.
    private final ByteBuilder notes;

    private int length;

    public Writer(Allocator allocator) {
      notes = new ByteBuilder(allocator, 1);
    }

    public void add(Vector elements, int count, ByteBuilder out) {
      checkLength((long) length + count);
      if (writeKeys(elements, 0, count, out) || notes.length() > 0) {
        while (notes.length() < length * Long.BYTES) {
          notes.append(0);
        }
        writeNotes(elements, 0, count, notes);
      }
      length += count;
    }

    public void end(ByteBuilder out) {
      out.append(END);
      if (notes.length() > 0) {
        int keyEnd = out.length();
        out.append(notes.bytes(), 0, notes.length());
        TextKeys.endSuffix(out, keyEnd);
      }
      notes.setLength(0);
      length = 0;
    }
  }
}
