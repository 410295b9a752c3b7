package io.sluice.files.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.files.format.ColumnNames;
import io.sluice.files.format.FileEncoder;
import io.sluice.files.format.OutputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;

/// Writes one stream, with a record batch for each block. A file is a stream between a mark and a
/// footer.
final class ArrowEncoder implements FileEncoder {
  static final String MAGIC = "ARROW1";
  static final int CONTINUATION = -1;

  private record Placed(long offset, int metadataBytes, long bodyBytes) {}

  private final List<String> names;
  private final List<SqlType> types;
  private final boolean isFile;
  private final List<Placed> batches = new ArrayList<>();

  ArrowEncoder(List<String> names, List<SqlType> types, boolean isFile) {
    this.names = ColumnNames.distinct(names);
    this.types = types;
    this.isFile = isFile;
  }

  @Override
  public int rowsPerBlock() {
    return 32 * Chunk.MAX_ROWS;
  }

  @Override
  public void writeHeader(OutputFile file) {
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 1024);
    out.append(isFile ? MAGIC + "\0\0" : "");
    FlatBufferBuilder builder = new FlatBufferBuilder();
    appendMessage(builder, MessageHeader.Schema, schema(builder), 0, out);
    file.write(out);
  }

  @Override
  public FileEncoder.Block newBlock(Lease lease, int expectedRows) {
    List<ArrayWriter> columns = types.stream().map(type -> new ArrayWriter(type, lease)).toList();
    return new FileEncoder.Block() {
      @Override
      public void add(Chunk chunk) {
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).add(chunk.column(i), chunk.rowCount());
        }
      }

      @Override
      public void encode() {}

      @Override
      public void writeTo(OutputFile file) {
        writeBatch(columns.stream().flatMap(ArrayWriter::withElements).toList(), file);
      }
    };
  }

  @Override
  public void writeFooter(OutputFile file) {
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 1024);
    out.appendWord(CONTINUATION, Integer.BYTES);
    out.appendWord(0, Integer.BYTES);
    if (isFile) {
      FlatBufferBuilder builder = new FlatBufferBuilder();
      int schema = schema(builder);
      Footer.startRecordBatchesVector(builder, batches.size());
      batches
          .reversed()
          .forEach(
              each ->
                  org.apache.arrow.flatbuf.Block.createBlock(
                      builder, each.offset, each.metadataBytes, each.bodyBytes));
      builder.finish(
          Footer.createFooter(builder, MetadataVersion.V5, schema, 0, builder.endVector(), 0));
      byte[] footer = builder.sizedByteArray();
      out.append(footer, 0, footer.length);
      out.appendWord(footer.length, Integer.BYTES);
      out.append(MAGIC);
    }
    file.write(out);
  }

  private void writeBatch(List<ArrayWriter> arrays, OutputFile file) {
    FlatBufferBuilder builder = new FlatBufferBuilder();
    RecordBatch.startNodesVector(builder, arrays.size());
    arrays
        .reversed()
        .forEach(array -> FieldNode.createFieldNode(builder, array.length(), array.nullCount()));
    int nodes = builder.endVector();
    List<ByteBuilder> buffers = arrays.stream().flatMap(array -> array.buffers().stream()).toList();
    long bodyBytes = buffers.stream().mapToLong(buffer -> padded(buffer.length())).sum();
    long offset = bodyBytes;
    RecordBatch.startBuffersVector(builder, buffers.size());
    for (ByteBuilder buffer : buffers.reversed()) {
      offset -= padded(buffer.length());
      Buffer.createBuffer(builder, offset, buffer.length());
    }
    int batch =
        RecordBatch.createRecordBatch(
            builder, arrays.getFirst().length(), nodes, builder.endVector(), 0, 0);
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 1024);
    appendMessage(builder, MessageHeader.RecordBatch, batch, bodyBytes, out);
    if (isFile) {
      batches.add(new Placed(file.size(), out.length(), bodyBytes));
    }
    file.write(out);
    for (ByteBuilder buffer : buffers) {
      pad(buffer);
      file.write(buffer);
    }
  }

  private int schema(FlatBufferBuilder builder) {
    int[] fields =
        IntStream.range(0, names.size())
            .map(i -> ArrayWriter.field(builder, names.get(i), types.get(i)))
            .toArray();
    return Schema.createSchema(
        builder, Endianness.Little, Schema.createFieldsVector(builder, fields), 0, 0);
  }

  private static void appendMessage(
      FlatBufferBuilder builder, byte kind, int header, long bodyBytes, ByteBuilder out) {
    builder.finish(Message.createMessage(builder, MetadataVersion.V5, kind, header, bodyBytes, 0));
    byte[] message = builder.sizedByteArray();
    out.appendWord(CONTINUATION, Integer.BYTES);
    out.appendWord(padded(message.length), Integer.BYTES);
    out.append(message, 0, message.length);
    pad(out);
  }

  private static int padded(int length) {
    return length + (-length & Long.BYTES - 1);
  }

  private static void pad(ByteBuilder out) {
    out.appendWord(0, padded(out.length()) - out.length());
  }
}
