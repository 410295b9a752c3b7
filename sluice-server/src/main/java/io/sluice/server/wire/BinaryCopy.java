package io.sluice.server.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's binary format of `COPY`: a header, rows as a `DataRow` message has them, and a
/// count of -1. Rows that come in are turned into lines of the text format, which is read in
/// parallel.
final class BinaryCopy {
  static final int END = -1;

  private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);

  private static final int BATCH_BYTES = 64 << 10;

  /// A reader must know what these flags mean, and may ignore the others.
  private static final int CRITICAL_FLAGS = 0xFFFF_0000;

  private final Supplier<@Nullable ByteBuffer> messages;
  private final Allowance allowance;
  private final List<BinaryForm> forms = new ArrayList<>();
  private final List<TextForm> texts = new ArrayList<>();
  private final ByteBuilder lines = new ByteBuilder(Allocator.HEAP, BATCH_BYTES);
  private @Nullable ByteBuffer unread = ByteBuffer.allocate(0);

  /// @param messages gives the data of each in turn, and then null
  BinaryCopy(List<SqlType> types, Supplier<@Nullable ByteBuffer> messages, Allowance allowance) {
    this.messages = messages;
    this.allowance = allowance;
    for (SqlType type : types) {
      forms.add(BinaryForm.of(unbounded(type)));
      texts.add(TextForm.of(unbounded(type)));
    }
  }

  /// Starts a message of data, and the first with a header that has no flags and no extension.
  static Replies begin(Replies replies, boolean isFirst) {
    Replies message = replies.begin('d');
    return isFirst ? message.bytes(SIGNATURE).integer(0).integer(0) : message;
  }

  /// Reads to the client's last message.
  void toLines(Consumer<ByteBuffer> receiver) {
    readHeader();
    for (long row = 1; hasMore(); row++) {
      try {
        int count = take(Short.BYTES).getShort();
        if (count == END) {
          if (hasMore()) {
            throw malformed("received copy data after EOF marker");
          }
        } else {
          readRow(count, receiver);
        }
      } catch (SluiceException failure) {
        throw failure.context("COPY from STDIN, line " + row);
      }
    }
    flush(receiver);
  }

  /// Reading the line rounds a value to its column's type, or refuses it.
  private static SqlType unbounded(SqlType type) {
    if (type.element() == null) {
      return SqlType.of(type.kind());
    }
    return type.isVector() ? type : SqlType.arrayOf(unbounded(type.elementType()));
  }

  private static SluiceException malformed(String problem) {
    return new SluiceException(SqlState.BAD_COPY_FILE_FORMAT, problem);
  }

  private void readHeader() {
    if (!take(SIGNATURE.length).equals(ByteBuffer.wrap(SIGNATURE))) {
      throw malformed("COPY file signature not recognized");
    }
    if ((take(Integer.BYTES).getInt() & CRITICAL_FLAGS) != 0) {
      throw malformed("unrecognized critical flags in COPY file header");
    }
    var _ = take(take(Integer.BYTES).getInt());
  }

  private void readRow(int count, Consumer<ByteBuffer> receiver) {
    if (count != forms.size()) {
      throw malformed("row field count is %d, expected %d".formatted(count, forms.size()));
    }
    for (int column = 0; column < count; column++) {
      int length = take(Integer.BYTES).getInt();
      if (length == -1) {
        lines.append("\\N");
      } else {
        appendEscaped(texts.get(column).formatValue(forms.get(column).readWhole(take(length))));
      }
      lines.append(column + 1 < count ? '\t' : '\n');
      if (lines.length() >= BATCH_BYTES) {
        flush(receiver);
      }
    }
  }

  private void appendEscaped(String value) {
    lines.append(
        value.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r"));
  }

  private void flush(Consumer<ByteBuffer> receiver) {
    receiver.accept(ByteBuffer.wrap(lines.bytes(), 0, lines.length()));
    lines.setLength(0);
  }

  private boolean hasMore() {
    while (unread != null && !unread.hasRemaining()) {
      unread = messages.get();
    }
    return unread != null;
  }

  /// A value may lie in any number of messages.
  private ByteBuffer take(int length) {
    if (length < 0) {
      throw malformed("invalid field size");
    }
    if (length > Limits.MESSAGE_BYTES) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a value of %d bytes is larger than the limit of %d"
              .formatted(length, Limits.MESSAGE_BYTES));
    }
    allowance.take(length);
    try {
      byte[] bytes = new byte[length];
      for (int done = 0; done < length; ) {
        if (!hasMore()) {
          throw malformed("unexpected EOF in COPY data");
        }
        int count = Math.min(length - done, requireNonNull(unread).remaining());
        unread.get(bytes, done, count);
        done += count;
      }
      return ByteBuffer.wrap(bytes);
    } finally {
      allowance.give(length);
    }
  }
}
