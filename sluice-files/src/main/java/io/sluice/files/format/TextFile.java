package io.sluice.files.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// A file's text as UTF-8, however it is compressed and encoded. Positions count bytes of that
/// text. For one thread at a time.
public final class TextFile implements ByteSource, AutoCloseable {
  /// UTF-8's byte order mark, one byte to a `char`.
  static final String MARK = "\357\273\277";

  private static final int FIRST_BYTES = 8;

  private final SourceFile source;
  private final InputFile file;
  private final Compression compression;
  private final Charset encoding;
  private final String first;
  private @Nullable InputStream stream;
  private long streamPosition;

  /// Compression is told by the first bytes, and a byte order mark wins over the encoding given.
  public TextFile(SourceFile source, Charset given) {
    this.source = source;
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
  int start() {
    return first.startsWith(MARK) ? MARK.length() : 0;
  }

  /// The first few bytes, one to a `char`, by which other formats can be told.
  String firstBytes() {
    return first;
  }

  /// About how many bytes of text a byte of the file holds.
  int expansion() {
    return compression == Compression.NONE ? 1 : 4;
  }

  /// Where the text ends, or some place far beyond if that is not known.
  public long end() {
    return isPlain() ? file.size() : 1L << 60;
  }

  public SourceFile source() {
    return source;
  }

  @Override
  public int economicalReadBytes() {
    return isPlain() ? file.economicalReadBytes() : 0;
  }

  @Override
  public int readUpTo(long position, byte[] bytes, int offset, int length) {
    if (isPlain()) {
      return file.readUpTo(position, bytes, offset, length);
    }
    try {
      int count = streamAt(position).readNBytes(bytes, offset, length);
      streamPosition += count;
      return count;
    } catch (IOException | RuntimeException failure) {
      throw damaged(failure);
    }
  }

  /// The text between two positions. Closing it leaves this file open.
  public InputStream between(long start, long end) {
    return new BlockInputStream() {
      private long position = start;

      @Override
      public int read(byte[] bytes, int offset, int length) {
        int count = readUpTo(position, bytes, offset, Math.clamp(end - position, 0, length));
        position += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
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
