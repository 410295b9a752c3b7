package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.files.format.FileWindow;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/// The decoders of the encodings that need no dictionary.
final class ValueDecoders {
  private ValueDecoders() {}

  /// @param pageArrays holds what a decoder keeps from one call to the next
  static ValueDecoder of(
      Encoding encoding, SchemaElement element, ByteCursor input, Allocator pageArrays) {
    Type type = element.type;
    int width = PlainDecoder.width(element);
    if (encoding == Encoding.PLAIN) {
      return new PlainDecoder(element, input);
    }
    if (encoding == Encoding.RLE && type == Type.BOOLEAN) {
      return booleanRuns(new RleDecoder(input.slice(input.readInt()), 1));
    }
    if (encoding == Encoding.DELTA_BINARY_PACKED && (type == Type.INT32 || type == Type.INT64)) {
      DeltaDecoder deltas = new DeltaDecoder(input, type == Type.INT32);
      return (count, allocator) -> new LongVector(deltas.read(count, allocator), null);
    }
    if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && type == Type.BYTE_ARRAY) {
      return lengthsThenBytes(input);
    }
    if (encoding == Encoding.DELTA_BYTE_ARRAY
        && (type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY)) {
      return sharedPrefixes(input, width, new ByteBuilder(pageArrays, 64));
    }
    if (encoding == Encoding.BYTE_STREAM_SPLIT && width > 0) {
      return new PlainDecoder(element, interleave(input, width, pageArrays));
    }
    throw SluiceException.unsupported("Parquet encoding " + encoding + " for " + type);
  }

  private static ValueDecoder booleanRuns(RleDecoder runs) {
    return (count, allocator) -> {
      int[] bits = allocator.ints(count);
      runs.read(bits, 0, count);
      long[] values = allocator.longs(count);
      for (int i = 0; i < count; i++) {
        values[i] = bits[i] & 1;
      }
      return new LongVector(values, null);
    };
  }

  private static ValueDecoder lengthsThenBytes(ByteCursor input) {
    DeltaDecoder lengths = DeltaDecoder.takeFrom(input);
    return (count, allocator) -> {
      long[] sizes = lengths.read(count, allocator);
      int start = input.position();
      int[] offsets = allocator.ints(count + 1);
      for (int i = 0; i < count; i++) {
        offsets[i] = input.take(sizes[i]) - start;
      }
      offsets[count] = input.position() - start;
      return PlainDecoder.copyBytes(input.bytes(), start, offsets, count, allocator);
    };
  }

  private static ValueDecoder sharedPrefixes(ByteCursor input, int width, ByteBuilder previous) {
    DeltaDecoder prefixLengths = DeltaDecoder.takeFrom(input);
    DeltaDecoder suffixLengths = DeltaDecoder.takeFrom(input);
    return (count, allocator) -> {
      long[] prefixes = prefixLengths.read(count, allocator);
      long[] suffixes = suffixLengths.read(count, allocator);
      TextVectorBuilder out = new TextVectorBuilder(SqlType.BYTEA, allocator, count);
      for (int i = 0; i < count; i++) {
        Damage.check(prefixes[i] >= 0 && prefixes[i] <= previous.length(), "a prefix is too long");
        previous.setLength((int) prefixes[i]);
        int start = input.take(suffixes[i]);
        previous.append(input.bytes(), start, input.position());
        Damage.check(width == 0 || previous.length() == width, "a value has the wrong length");
        out.appendBytes(previous.bytes(), 0, previous.length());
      }
      return out.build();
    };
  }

  /// Joins streams of first bytes, second bytes and so on into plain values.
  private static ByteCursor interleave(ByteCursor input, int width, Allocator allocator) {
    int length = input.remaining();
    Damage.check(length % width == 0, "a page's byte streams differ in length");
    byte[] streams = input.bytes();
    byte[] plain = allocator.bytes(length + FileWindow.PADDING);
    int next = input.position();
    for (int stream = 0; stream < Math.min(width, length); stream++) {
      for (int index = stream; index < length; index += width) {
        plain[index] = streams[next++];
      }
    }
    return new ByteCursor(plain, 0, length);
  }
}
