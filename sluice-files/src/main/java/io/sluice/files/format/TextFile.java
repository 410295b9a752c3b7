package io.sluice.files.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// A file's text as UTF-8, however it is compressed and encoded. Positions count bytes of that
/// text. For one thread at a time.
public final class TextFile implements AutoCloseable {
  /// UTF-8's byte order mark, one byte to a `char`.
  static final String MARK = "\357\273\277";

  private static final int FIRST_BYTES = 8;

  private final InputFile file;
  private final Compression compression;
  private final Charset encoding;
  private final String first;
  private @Nullable InputStream stream;
  private long streamPosition;

  /// Bytes before `streamPosition` that will be asked for again.
  private ByteBuffer givenBack = ByteBuffer.allocate(0);

  /// Compression is told by the first bytes, and a byte order mark wins over the encoding given.
  public TextFile(SourceFile source, Charset given) {
    file = source.open();
    try {
      byte[] stored = new byte[(int) Math.min(file.size(), FIRST_BYTES)];
      file.read(0, stored, 0, stored.length);
      compression = Compression.recognize(asChars(stored));
      String encoded =
          compression == Compression.NONE ? asChars(stored) : firstOf(StandardCharsets.UTF_8);
      encoding = Encodings.marked(encoded, given);
      first = encoding.equals(StandardCharsets.UTF_8) ? encoded : firstOf(encoding);
    } catch (RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  public String path() {
    return file.path();
  }

  public Charset encoding() {
    return encoding;
  }

  /// Whether the text is the file's own bytes. Any other is quick to read only forward.
  public boolean isPlain() {
    return compression == Compression.NONE && encoding.equals(StandardCharsets.UTF_8);
  }

  /// The position after any byte order mark.
  public int start() {
    return first.startsWith(MARK) ? MARK.length() : 0;
  }

  /// The first few bytes, one to a `char`, by which other formats can be told.
  public String firstBytes() {
    return first;
  }

  /// Exact if the text is plain.
  public long estimatedSize() {
    return compression == Compression.NONE ? file.size() : 4 * file.size();
  }

  /// Returns the number of bytes read, which is less than `length` only at the text's end.
  public int read(long position, byte[] bytes, int offset, int length) {
    if (isPlain()) {
      int count = Math.clamp(file.size() - position, 0, length);
      if (count > 0) {
        file.read(position, bytes, offset, count);
      }
      return count;
    }
    int again =
        position == streamPosition - givenBack.remaining()
            ? Math.min(length, givenBack.remaining())
            : 0;
    givenBack.get(bytes, offset, again);
    if (again == length) {
      return length;
    }
    givenBack = ByteBuffer.allocate(0);
    try {
      int count = streamAt(position + again).readNBytes(bytes, offset + again, length - again);
      streamPosition += count;
      return again + count;
    } catch (IOException | RuntimeException failure) {
      throw damaged(failure);
    }
  }

  /// Keeps the last bytes that were read, since the next read will start with them.
  public void giveBack(byte[] bytes, int start, int end) {
    if (!isPlain()) {
      givenBack =
          ByteBuffer.allocate(end - start + givenBack.remaining())
              .put(bytes, start, end - start)
              .put(givenBack)
              .flip();
    }
  }

  @Override
  public void close() {
    try (file) {
      closeStream();
    }
  }

  private InputStream streamAt(long position) throws IOException {
    if (stream == null || position < streamPosition) {
      closeStream();
      stream = open(encoding);
      streamPosition = 0;
    }
    while (streamPosition < position) {
      int count = stream.readNBytes((int) Math.min(position - streamPosition, 1 << 16)).length;
      streamPosition = count == 0 ? position : streamPosition + count;
    }
    return stream;
  }

  private InputStream open(Charset charset) throws IOException {
    InputStream encoded = compression.decompress(file);
    return charset.equals(StandardCharsets.UTF_8) ? encoded : Encodings.toUtf8(encoded, charset);
  }

  private String firstOf(Charset charset) {
    try (InputStream text = open(charset)) {
      return asChars(text.readNBytes(FIRST_BYTES));
    } catch (IOException | RuntimeException failure) {
      throw damaged(failure);
    }
  }

  private void closeStream() {
    try (InputStream _ = stream) {
      stream = null;
    } catch (IOException failure) {
      throw damaged(failure);
    }
  }

  /// Failures of the disk or the network have their own states, and pass through the streams.
  private SluiceException damaged(Exception failure) {
    if (failure instanceof SluiceException coded) {
      return coded;
    }
    String reason = failure instanceof EOFException ? "it ends too early" : failure.getMessage();
    return new SluiceException(
            SqlState.DATA_CORRUPTED,
            "compressed file \"%s\" is damaged: %s".formatted(file.path(), reason))
        .causedBy(failure);
  }

  private static String asChars(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
