package io.sluice.files.arrow;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.format.FileWindow;
import io.sluice.files.format.InputFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Type;

/// Reads the columns of one record batch, whose buffers follow each other in the order of its
/// fields.
final class ArrayReader {
  /// Appends one of an array's values.
  @FunctionalInterface
  interface Values {
    void append(int index, VectorBuilder out);
  }

  private final InputFile file;
  private final Contents.Batch batch;
  private final Allocator allocator;
  private int nextNode;
  private int nextBuffer;
  private int nextView;

  ArrayReader(InputFile file, Contents.Batch batch, Allocator allocator) {
    this.file = file;
    this.batch = batch;
    this.allocator = allocator;
  }

  static SqlType typeOf(Field field) {
    return isList(field)
        ? SqlType.arrayOf(Scalars.typeOf(field.children(0)))
        : Scalars.typeOf(field);
  }

  /// Passes the next column without reading it.
  void skip(Field field) {
    nextNode++;
    nextBuffer += field.dictionary() != null ? 2 : bufferCount(field);
    if (field.dictionary() == null && isList(field)) {
      skip(field.children(0));
    }
  }

  Values read(Field field) {
    return field.dictionary() == null ? readPlain(field) : readCodes(field);
  }

  private Values readPlain(Field field) {
    FieldNode node = nextNode();
    List<ByteBuffer> buffers = buffers(bufferCount(field));
    if (buffers.isEmpty()) {
      return (_, out) -> out.appendNull();
    }
    return withNulls(
        node,
        buffers.getFirst(),
        isList(field)
            ? lists(field, buffers.getLast())
            : Scalars.values(field, buffers.subList(1, buffers.size())));
  }

  private Values readCodes(Field field) {
    FieldNode node = nextNode();
    List<ByteBuffer> buffers = buffers(2);
    VectorBuilder builder = VectorBuilder.of(typeOf(field), allocator, 64);
    for (Contents.Batch part :
        batch.dictionaries().getOrDefault(field.dictionary().id(), List.of())) {
      Values values = new ArrayReader(file, part, allocator).readPlain(field);
      for (int i = 0; i < part.header().length(); i++) {
        values.append(i, builder);
      }
    }
    Vector entries = builder.build();
    Int type = field.dictionary().indexType();
    IntToLongFunction codes =
        Scalars.integers(buffers.getLast(), type == null ? Integer.SIZE : type.bitWidth(), false);
    return withNulls(
        node,
        buffers.getFirst(),
        (index, out) ->
            out.append(
                entries, (int) Objects.checkIndex(codes.applyAsLong(index), builder.size()), 1));
  }

  private Values lists(Field field, ByteBuffer offsetBytes) {
    Values items = read(field.children(0));
    int size =
        field.typeType() == Type.FixedSizeList
            ? ((FixedSizeList) field.type(new FixedSizeList())).listSize()
            : -1;
    IntToLongFunction offsets =
        size >= 0
            ? index -> (long) index * size
            : Scalars.integers(
                offsetBytes, field.typeType() == Type.List ? Integer.SIZE : Long.SIZE, true);
    SqlType type = typeOf(field);
    ArrayCodec codec = ArrayCodec.of(type);
    VectorBuilder elements = VectorBuilder.of(type.elementType(), allocator, 64);
    return (index, out) -> {
      elements.clear();
      for (long item = offsets.applyAsLong(index), end = offsets.applyAsLong(index + 1);
          item < end;
          item++) {
        items.append(Math.toIntExact(item), elements);
      }
      codec.write(elements.build(), 0, elements.size(), ((TextVectorBuilder) out).bytes());
      ((TextVectorBuilder) out).endValue();
    };
  }

  private static Values withNulls(FieldNode node, ByteBuffer validity, Values values) {
    if (node.nullCount() == 0) {
      return values;
    }
    return (index, out) -> {
      if (Scalars.bit(validity, index) == 0) {
        out.appendNull();
      } else {
        values.append(index, out);
      }
    };
  }

  private FieldNode nextNode() {
    return batch.header().nodes(Objects.checkIndex(nextNode++, batch.header().nodesLength()));
  }

  private int bufferCount(Field field) {
    return switch (field.typeType()) {
      case Type.Null -> 0;
      case Type.FixedSizeList -> 1;
      case Type.Utf8, Type.LargeUtf8, Type.Binary, Type.LargeBinary -> 3;
      case Type.Utf8View, Type.BinaryView ->
          2 + Math.toIntExact(batch.header().variadicBufferCounts(nextView++));
      default -> 2;
    };
  }

  private List<ByteBuffer> buffers(int count) {
    List<ByteBuffer> buffers = new ArrayList<>();
    while (buffers.size() < count) {
      Buffer place =
          batch.header().buffers(Objects.checkIndex(nextBuffer++, batch.header().buffersLength()));
      Objects.checkFromIndexSize(place.offset(), place.length(), batch.bodyBytes());
      int length = ByteBuilder.checkedLength(place.length());
      byte[] bytes = allocator.bytes(length + FileWindow.PADDING);
      file.read(batch.bodyStart() + place.offset(), bytes, 0, length);
      buffers.add(ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN));
    }
    return buffers;
  }

  private static boolean isList(Field field) {
    return field.typeType() == Type.List
        || field.typeType() == Type.LargeList
        || field.typeType() == Type.FixedSizeList;
  }
}
