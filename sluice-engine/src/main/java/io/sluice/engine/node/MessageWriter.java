package io.sluice.engine.node;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.chunk.ChunkCodec;
import io.sluice.exchange.chunk.SealedChunk;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// One message on its way to bytes. A chunk in it is borrowed until [#writeTo] has returned.
public final class MessageWriter {
  private static final int MAX_NUMBER_BYTES = 10;

  private final MessageSchema schema;
  private ByteBuffer out = ByteBuffer.allocate(96);
  private @Nullable IdentityHashMap<Object, Integer> repeated;
  private @Nullable Chunk chunk;
  private int chunkBytes;

  MessageWriter(MessageSchema schema, Object message) {
    this.schema = schema;
    try {
      write(message, 0);
    } catch (ReflectiveOperationException | StackOverflowError failure) {
      throw SluiceException.from(failure);
    }
  }

  public int size() {
    return ByteBuilder.checkedLength((long) out.position() + chunkBytes);
  }

  /// Appends [#size] bytes. A chunk goes there straight from its vectors.
  public void writeTo(ByteBuffer target) {
    target.put(out.array(), 0, out.position());
    if (chunk != null) {
      ChunkCodec.encode(chunk, ChunkCodec.Form.STREAMED, target, Allocator.HEAP);
    }
  }

  private void write(@Nullable Object value, int depth) throws ReflectiveOperationException {
    MessageCodec.checkDepth(depth);
    switch (value) {
      case null -> tag(MessageTag.NULL);
      case Record record -> writeRecord(record, depth);
      case Integer number -> tag(MessageTag.INT).number(number);
      case Long number -> tag(MessageTag.LONG).number(number);
      case String text -> tag(MessageTag.STRING).bytes(text.getBytes(StandardCharsets.UTF_8));
      case Boolean flag -> tag(flag ? MessageTag.TRUE : MessageTag.FALSE);
      case Enum<?> constant ->
          tag(MessageTag.ENUM)
              .number(schema.shapeOf(constant.getDeclaringClass()).number())
              .number(constant.ordinal());
      case List<?> list -> tag(MessageTag.LIST).writeAll(list, depth);
      case Set<?> set -> tag(MessageTag.SET).writeAll(set, depth);
      case Map<?, ?> map -> {
        tag(MessageTag.MAP).number(map.size());
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          write(entry.getKey(), depth + 1);
          write(entry.getValue(), depth + 1);
        }
      }
      case SealedChunk sealed when chunk == null -> {
        chunk = sealed.chunk();
        chunkBytes = ChunkCodec.streamedBytes(chunk);
        tag(MessageTag.CHUNK).number(chunkBytes);
      }
      case Double number -> tag(MessageTag.DOUBLE).room(Double.BYTES).putDouble(number);
      case BigDecimal number ->
          tag(MessageTag.DECIMAL)
              .number(number.scale())
              .bytes(number.unscaledValue().toByteArray());
      case ZoneId zone -> tag(MessageTag.ZONE).bytes(zone.getId().getBytes(StandardCharsets.UTF_8));
      case byte[] bytes -> tag(MessageTag.BYTES).bytes(bytes);
      case long[] words -> {
        tag(MessageTag.LONGS)
            .number(words.length)
            .room((long) words.length * Long.BYTES)
            .asLongBuffer()
            .put(words);
        out.position(out.position() + words.length * Long.BYTES);
      }
      case ByteBuffer buffer ->
          tag(MessageTag.BUFFER)
              .number(buffer.remaining())
              .room(buffer.remaining())
              .put(buffer.duplicate());
      case BitSet bits -> tag(MessageTag.BITS).bytes(bits.toByteArray());
      default ->
          throw new IllegalArgumentException(value.getClass() + " cannot cross between nodes");
    }
  }

  private void writeAll(Collection<?> values, int depth) throws ReflectiveOperationException {
    number(values.size());
    for (Object value : values) {
      write(value, depth + 1);
    }
  }

  private void writeRecord(Record record, int depth) throws ReflectiveOperationException {
    MessageSchema.Shape shape = schema.shapeOf(record.getClass());
    Integer earlier = shape.isRepeated() && repeated != null ? repeated.get(record) : null;
    if (earlier != null) {
      tag(MessageTag.REPEAT).number(earlier);
      return;
    }
    tag(MessageTag.RECORD).number(shape.number());
    for (Method accessor : shape.accessors()) {
      write(accessor.invoke(record), depth + 1);
    }
    if (shape.isRepeated()) {
      if (repeated == null) {
        repeated = new IdentityHashMap<>();
      }
      repeated.put(record, repeated.size());
    }
  }

  private MessageWriter tag(MessageTag tag) {
    room(1).put((byte) tag.ordinal());
    return this;
  }

  /// Seven bits to a byte, with the sign in the lowest.
  private MessageWriter number(long value) {
    room(MAX_NUMBER_BYTES);
    long rest = value << 1 ^ value >> 63;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out.put((byte) (rest | 0x80));
    }
    out.put((byte) rest);
    return this;
  }

  private void bytes(byte[] bytes) {
    number(bytes.length).room(bytes.length).put(bytes);
  }

  private ByteBuffer room(long bytes) {
    if (bytes > out.remaining()) {
      // What follows a large array is mostly a few bytes, which should not cost a second copy.
      out =
          ByteBuffer.allocate(
                  ByteBuilder.checkedLength(bytes + out.position() + out.position() / 2 + 512))
              .put(out.flip());
    }
    return out;
  }
}
