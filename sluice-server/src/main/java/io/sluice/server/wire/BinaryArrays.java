package io.sluice.server.wire;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeOid;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/// The binary form of an array: its dimensions, whether it has a NULL, its elements' type, each
/// dimension's length and first index, and the elements after their lengths. Not thread-safe.
final class BinaryArrays {
  private final SqlType type;
  private final ArrayCodec codec;
  private final BinaryForm form;
  private final VectorBuilder elements;

  BinaryArrays(SqlType type) {
    this.type = type;
    codec = ArrayCodec.of(type);
    form = BinaryForm.of(type.elementType());
    elements = VectorBuilder.of(type.elementType(), Allocator.HEAP, 16);
  }

  void write(TextVector arrays, int row, ByteBuilder out) {
    elements.clear();
    int length = codec.read(arrays, row, elements);
    Vector values = elements.build();
    Replies.appendInt(out, Math.min(length, 1));
    Replies.appendInt(out, IntStream.range(0, length).anyMatch(values::isNull) ? 1 : 0);
    Replies.appendInt(out, TypeOid.of(type).oid());
    if (length > 0) {
      Replies.appendInt(out, length);
      Replies.appendInt(out, 1);
    }
    for (int i = 0; i < length; i++) {
      Replies.appendValue(out, values, i, form::write);
    }
  }

  ByteBuffer read(ByteBuffer in) {
    int dimensions = in.getInt();
    int flags = in.getInt();
    if (dimensions < 0 || flags >>> 1 != 0 || in.getInt() != TypeOid.of(type).oid()) {
      throw BinaryForm.malformed(type);
    }
    int length = dimensions == 0 ? 0 : in.getInt();
    if (dimensions > 1 || dimensions == 1 && in.getInt() != 1 && length > 0) {
      throw SluiceException.unsupported(
          "an array with several dimensions, or whose first index is not 1,");
    }
    ArrayCodec.checkLength(length);
    elements.clear();
    for (int i = 0; i < length; i++) {
      int size = in.getInt();
      if (size < -1 || size > in.remaining()) {
        throw BinaryForm.malformed(type);
      }
      elements.appendValue(size < 0 ? null : form.readWhole(in.slice(in.position(), size)));
      in.position(in.position() + Math.max(size, 0));
    }
    ByteBuilder encoded = new ByteBuilder(Allocator.HEAP, 64);
    codec.write(elements.build(), 0, length, encoded);
    return ByteBuffer.wrap(encoded.cut(0)).asReadOnlyBuffer();
  }
}
