package io.sluice.files.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.files.format.ColumnNames;
import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;

/// The messages of a stream or a file, without their bodies.
record Contents(
    SourceFile source,
    List<Field> fields,
    List<ColumnDefinition> definitions,
    List<Batch> batches) {
  private static final int MAX_METADATA_BYTES = 64 << 20;

  /// @param dictionaries by their ids: the batches that together hold the entries in force
  record Batch(
      RecordBatch header, long bodyStart, long bodyBytes, Map<Long, List<Batch>> dictionaries) {}

  static Contents read(SourceFile source) {
    try (InputFile file = source.open()) {
      return guarded(source, () -> read(source, file));
    }
  }

  /// The library trusts the offsets in metadata, so damage shows as one of Java's own exceptions.
  static <T> T guarded(SourceFile source, Supplier<T> reading) {
    String place = "file \"" + source.path() + "\"";
    try {
      return reading.get();
    } catch (SluiceException failure) {
      throw failure.context(place);
    } catch (IndexOutOfBoundsException
        | IllegalArgumentException
        | ArithmeticException
        | NullPointerException failure) {
      throw damaged("its metadata does not fit its data").context(place).causedBy(failure);
    }
  }

  static void check(boolean isSound, String problem) {
    if (!isSound) {
      throw damaged(problem);
    }
  }

  long rowCount() {
    return batches.stream().mapToLong(batch -> batch.header.length()).sum();
  }

  private static Contents read(SourceFile source, InputFile file) {
    long position = 0;
    if (hasMagic(file, 0)) {
      check(hasMagic(file, file.size() - ArrowEncoder.MAGIC.length()), "it is cut short");
      // Writers pad the mark to different lengths.
      position = Long.BYTES;
      while (bytes(file, position, Integer.BYTES).getInt() == 0) {
        position += Long.BYTES;
      }
    }
    List<Field> fields = null;
    List<Batch> batches = new ArrayList<>();
    Map<Long, List<Batch>> dictionaries = Map.of();
    while (position < file.size()) {
      ByteBuffer prefix = bytes(file, position, Long.BYTES);
      check(prefix.getInt() == ArrowEncoder.CONTINUATION, "it is in another format");
      int length = prefix.getInt();
      if (length == 0) {
        break;
      }
      Message message = Message.getRootAsMessage(bytes(file, position + Long.BYTES, length));
      long body = position + Long.BYTES + length;
      check(
          message.bodyLength() >= 0 && message.bodyLength() <= file.size() - body,
          "it is cut short");
      position = body + message.bodyLength();
      switch (message.headerType()) {
        case MessageHeader.Schema -> {
          check(fields == null, "it has two schemas");
          fields = fields((Schema) message.header(new Schema()));
        }
        case MessageHeader.RecordBatch ->
            batches.add(
                batch(
                    (RecordBatch) message.header(new RecordBatch()), body, position, dictionaries));
        case MessageHeader.DictionaryBatch -> {
          DictionaryBatch update = (DictionaryBatch) message.header(new DictionaryBatch());
          List<Batch> parts =
              new ArrayList<>(
                  update.isDelta() ? dictionaries.getOrDefault(update.id(), List.of()) : List.of());
          parts.add(batch(update.data(), body, position, dictionaries));
          dictionaries = new HashMap<>(dictionaries);
          dictionaries.put(update.id(), parts);
        }
        default -> throw damaged("a message is of an unknown kind");
      }
    }
    if (fields == null || fields.isEmpty()) {
      throw damaged("it has no columns");
    }
    List<ColumnDefinition> definitions = new ArrayList<>();
    for (String name :
        ColumnNames.distinct(
            fields.stream().map(field -> Objects.requireNonNullElse(field.name(), "")).toList())) {
      definitions.add(
          new ColumnDefinition(name, ArrayReader.typeOf(fields.get(definitions.size())), false));
    }
    return new Contents(source, fields, definitions, batches);
  }

  private static List<Field> fields(Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw SluiceException.unsupported("big-endian Arrow data");
    }
    Objects.checkIndex(schema.fieldsLength(), schema.getByteBuffer().limit());
    return IntStream.range(0, schema.fieldsLength()).mapToObj(schema::fields).toList();
  }

  private static Batch batch(
      RecordBatch header, long start, long end, Map<Long, List<Batch>> dictionaries) {
    if (header.compression() != null) {
      throw SluiceException.unsupported("compressed Arrow data")
          .hint("Write it uncompressed, or as Parquet.");
    }
    check(
        header.length() >= 0
            && header.nodesLength() > 0
            && header.length() == header.nodes(0).length(),
        "a batch has the wrong length");
    return new Batch(header, start, end - start, dictionaries);
  }

  private static boolean hasMagic(InputFile file, long position) {
    return bytes(file, position, ArrowEncoder.MAGIC.length())
        .equals(UTF_8.encode(ArrowEncoder.MAGIC));
  }

  private static ByteBuffer bytes(InputFile file, long position, int length) {
    check(
        length >= 0 && length <= MAX_METADATA_BYTES && length <= file.size() - position,
        "it is cut short");
    byte[] bytes = new byte[length];
    file.read(position, bytes, 0, length);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static SluiceException damaged(String problem) {
    return new SluiceException(SqlState.DATA_CORRUPTED, "invalid Arrow data: " + problem);
  }
}
