package io.sluice.engine.node;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.link.Frame;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads one message. No length is believed unless that many bytes are left.
final class MessageReader {
  private static final MessageTag[] TAGS = MessageTag.values();

  /// Beyond any numeric's. Arithmetic on a greater one would take long, however short its bytes.
  private static final int MAX_SCALE = 1 << 18;

  private final MessageSchema schema;
  private final ByteBuffer in;
  private final MemoryAccount memory;
  private final List<Object> repeated = new ArrayList<>();
  private @Nullable SealedChunk chunk;

  MessageReader(MessageSchema schema, ByteBuffer bytes, MemoryAccount memory) {
    this.schema = schema;
    this.memory = memory;
    in = bytes.slice();
  }

  Object readMessage() {
    try {
      Object message = requireNonNull(read(0));
      check(!in.hasRemaining(), "bytes follow its end");
      check(
          chunk == null
              || message instanceof Message.StreamFrame(_, _, Frame.Data data)
                  && chunk.equals(data.chunk()),
          "it has a chunk outside a stream");
      return message;
    } catch (ReflectiveOperationException | RuntimeException | Error failure) {
      if (chunk != null) {
        chunk.release();
      }
      Throwable cause =
          failure instanceof InvocationTargetException refused
              ? requireNonNull(refused.getCause())
              : failure;
      SluiceException coded = SluiceException.from(cause);
      throw coded.state() == SqlState.OUT_OF_MEMORY
              || coded.state() == SqlState.STATEMENT_TOO_COMPLEX
          ? coded
          : new SluiceException(SqlState.PROTOCOL_VIOLATION, "a message between nodes is malformed")
              .detail(cause.toString())
              .causedBy(cause);
    }
  }

  private @Nullable Object read(int depth) throws ReflectiveOperationException {
    MessageCodec.checkDepth(depth);
    return switch (TAGS[in.get()]) {
      case NULL -> null;
      case FALSE -> false;
      case TRUE -> true;
      case INT -> integer();
      case LONG -> number();
      case DOUBLE -> in.getDouble();
      case STRING -> text();
      case DECIMAL -> decimal();
      case ZONE -> ZoneId.of(text());
      case BYTES -> bytes();
      case LONGS -> longs();
      case BUFFER -> ByteBuffer.wrap(bytes()).asReadOnlyBuffer();
      case BITS -> BitSet.valueOf(bytes());
      case CHUNK -> readChunk();
      case LIST -> Collections.unmodifiableList(readAll(new ArrayList<>(), depth));
      case SET -> Collections.unmodifiableSet(readAll(new LinkedHashSet<>(), depth));
      case MAP -> readMap(depth);
      case ENUM -> schema.shape(integer()).constants().get(integer());
      case RECORD -> readRecord(schema.shape(integer()), depth);
      case REPEAT -> repeated.get(integer());
    };
  }

  private <C extends Collection<@Nullable Object>> C readAll(C values, int depth)
      throws ReflectiveOperationException {
    for (int left = count(1); left > 0; left--) {
      values.add(read(depth + 1));
    }
    return values;
  }

  private Object readMap(int depth) throws ReflectiveOperationException {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int left = count(2); left > 0; left--) {
      map.put(read(depth + 1), read(depth + 1));
    }
    return Collections.unmodifiableMap(map);
  }

  private Object readRecord(MessageSchema.Shape shape, int depth)
      throws ReflectiveOperationException {
    @Nullable Object[] values = new Object[shape.accessors().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = read(depth + 1);
    }
    Object record = requireNonNull(shape.constructor()).newInstance(values);
    if (shape.isRepeated()) {
      repeated.add(record);
    }
    return record;
  }

  private SealedChunk readChunk() {
    check(chunk == null, "it has two chunks");
    int length = count(1);
    int start = in.limit() - length;
    SealedChunk decoded = SealedChunk.decode(in.slice(start, length), memory);
    chunk = decoded;
    in.limit(start);
    check(decoded.chunk().rowCount() <= Chunk.MAX_ROWS, "its chunk has too many rows");
    return decoded;
  }

  private BigDecimal decimal() {
    int scale = integer();
    check(scale >= -MAX_SCALE && scale <= MAX_SCALE, "a scale is out of range");
    return new BigDecimal(new BigInteger(bytes()), scale);
  }

  private long[] longs() {
    long[] words = new long[count(Long.BYTES)];
    in.asLongBuffer().get(words);
    in.position(in.position() + words.length * Long.BYTES);
    return words;
  }

  private String text() {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  private byte[] bytes() {
    byte[] bytes = new byte[count(1)];
    in.get(bytes);
    return bytes;
  }

  private int count(int bytesEach) {
    int count = integer();
    check(count >= 0 && count <= in.remaining() / bytesEach, "a length goes beyond its end");
    return count;
  }

  private int integer() {
    return Math.toIntExact(number());
  }

  private long number() {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      bits |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return bits >>> 1 ^ -(bits & 1);
      }
    }
    throw new IllegalArgumentException("a number has no end");
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
