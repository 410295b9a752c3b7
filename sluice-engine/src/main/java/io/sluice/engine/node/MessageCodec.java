package io.sluice.engine.node;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.exchange.chunk.SealedChunk;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Encodes messages, and so plans, as bytes.
///
/// Each value is a tag and its content. A record is its class name and its components, so a new
/// plan node or message needs no code here. Only Sluice's own records and enums are ever
/// constructed, through their canonical constructors; there is no Java serialization.
public final class MessageCodec {
  private static final String OWN_PREFIX = "io.sluice.";

  private enum Tag {
    NULL,
    BOOLEAN,
    INT,
    LONG,
    DOUBLE,
    STRING,
    DECIMAL,
    ZONE,
    BYTES,
    LONGS,
    BUFFER,
    BITS,
    CHUNK,
    LIST,
    MAP,
    ENUM,
    RECORD
  }

  private static final List<Tag> TAGS = List.of(Tag.values());

  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          return type.getRecordComponents();
        }
      };

  private MessageCodec() {}

  public static ByteBuffer encode(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      write(value, new DataOutputStream(bytes));
    } catch (IOException | ReflectiveOperationException failure) {
      throw new IllegalStateException("could not encode " + value.getClass(), failure);
    }
    return ByteBuffer.wrap(bytes.toByteArray());
  }

  /// The caller owns any chunk in the result.
  public static Object decode(ByteBuffer bytes, MemoryAccount memory) {
    try {
      return requireNonNull(read(bytes, memory));
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("could not decode a message", failure);
    }
  }

  private static void write(@Nullable Object value, DataOutputStream out)
      throws IOException, ReflectiveOperationException {
    switch (value) {
      case null -> tagged(Tag.NULL, out);
      case Boolean flag -> tagged(Tag.BOOLEAN, out).writeBoolean(flag);
      case Integer number -> tagged(Tag.INT, out).writeInt(number);
      case Long number -> tagged(Tag.LONG, out).writeLong(number);
      case Double number -> tagged(Tag.DOUBLE, out).writeDouble(number);
      case String text -> writeText(text, tagged(Tag.STRING, out));
      case BigDecimal number -> writeText(number.toString(), tagged(Tag.DECIMAL, out));
      case ZoneId zone -> writeText(zone.getId(), tagged(Tag.ZONE, out));
      case byte[] bytes -> writeBytes(bytes, tagged(Tag.BYTES, out));
      case long[] words -> {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
        bytes.asLongBuffer().put(words);
        writeBytes(bytes.array(), tagged(Tag.LONGS, out));
      }
      case ByteBuffer buffer -> {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        writeBytes(bytes, tagged(Tag.BUFFER, out));
      }
      case BitSet bits -> writeBytes(bits.toByteArray(), tagged(Tag.BITS, out));
      case SealedChunk chunk -> writeBytes(chunk.sharedEncoding(), tagged(Tag.CHUNK, out));
      case List<?> list -> {
        tagged(Tag.LIST, out).writeInt(list.size());
        for (Object element : list) {
          write(element, out);
        }
      }
      case Map<?, ?> map -> {
        tagged(Tag.MAP, out).writeInt(map.size());
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          write(entry.getKey(), out);
          write(entry.getValue(), out);
        }
      }
      case Enum<?> constant -> {
        writeText(constant.getDeclaringClass().getName(), tagged(Tag.ENUM, out));
        out.writeInt(constant.ordinal());
      }
      case Record record -> {
        writeText(record.getClass().getName(), tagged(Tag.RECORD, out));
        for (RecordComponent component : COMPONENTS.get(record.getClass())) {
          write(component.getAccessor().invoke(record), out);
        }
      }
      default ->
          throw new IllegalArgumentException(value.getClass() + " cannot cross between nodes");
    }
  }

  private static @Nullable Object read(ByteBuffer in, MemoryAccount memory)
      throws ReflectiveOperationException {
    return switch (TAGS.get(in.get())) {
      case NULL -> null;
      case BOOLEAN -> in.get() != 0;
      case INT -> in.getInt();
      case LONG -> in.getLong();
      case DOUBLE -> in.getDouble();
      case STRING -> readText(in);
      case DECIMAL -> new BigDecimal(readText(in));
      case ZONE -> ZoneId.of(readText(in));
      case BYTES -> readBytes(in);
      case LONGS -> {
        LongBuffer buffer = readSlice(in).asLongBuffer();
        long[] words = new long[buffer.remaining()];
        buffer.get(words);
        yield words;
      }
      case BUFFER -> ByteBuffer.wrap(readBytes(in)).asReadOnlyBuffer();
      case BITS -> BitSet.valueOf(readBytes(in));
      case CHUNK -> SealedChunk.decode(readSlice(in), memory);
      case LIST -> {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
          list.add(read(in, memory));
        }
        yield Collections.unmodifiableList(list);
      }
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
          map.put(read(in, memory), read(in, memory));
        }
        yield Collections.unmodifiableMap(map);
      }
      case ENUM -> readClass(in, Enum.class).getEnumConstants()[in.getInt()];
      case RECORD -> readRecord(in, memory);
    };
  }

  private static Object readRecord(ByteBuffer in, MemoryAccount memory)
      throws ReflectiveOperationException {
    Class<?> type = readClass(in, Record.class);
    RecordComponent[] components = COMPONENTS.get(type);
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < components.length; i++) {
      types[i] = components[i].getType();
      values[i] = read(in, memory);
    }
    return type.getConstructor(types).newInstance(values);
  }

  private static Class<?> readClass(ByteBuffer in, Class<?> kind) throws ClassNotFoundException {
    String name = readText(in);
    if (!name.startsWith(OWN_PREFIX)) {
      throw new ClassNotFoundException(name + " is not one of Sluice's classes");
    }
    return Class.forName(name, false, MessageCodec.class.getClassLoader()).asSubclass(kind);
  }

  private static DataOutputStream tagged(Tag tag, DataOutputStream out) throws IOException {
    out.writeByte(tag.ordinal());
    return out;
  }

  private static void writeText(String text, DataOutputStream out) throws IOException {
    writeBytes(text.getBytes(StandardCharsets.UTF_8), out);
  }

  private static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(ByteBuffer in) {
    return new String(readBytes(in), StandardCharsets.UTF_8);
  }

  private static byte[] readBytes(ByteBuffer in) {
    ByteBuffer slice = readSlice(in);
    byte[] bytes = new byte[slice.remaining()];
    slice.get(bytes);
    return bytes;
  }

  private static ByteBuffer readSlice(ByteBuffer in) {
    int length = in.getInt();
    ByteBuffer slice = in.slice(in.position(), length);
    in.position(in.position() + length);
    return slice;
  }
}
