package io.sluice.files.format;

import io.airlift.compress.v3.zstd.ZstdInputStream;
import io.airlift.compress.v3.zstd.ZstdOutputStream;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.Utf8;
import io.sluice.data.vector.ByteBuilder;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/// How a whole file of text is compressed. Both formats allow several members end to end, so the
/// blocks of a file are compressed at once.
public enum Compression {
  NONE(""),
  GZIP(".gz"),
  ZSTD(".zst");

  private static final int BUFFER_BYTES = 64 << 10;

  private final String suffix;

  Compression(String suffix) {
    this.suffix = suffix;
  }

  /// For writing: by the option `compression`, or else by the end of the name.
  public static Compression of(String path, FileOptions options) {
    return switch (options.keyword("compression", "auto")) {
      case "auto" -> named(path);
      case "none", "uncompressed" -> NONE;
      case "gzip" -> GZIP;
      case "zstd" -> ZSTD;
      default -> throw FileOptions.invalid("compression", "auto, none, gzip or zstd");
    };
  }

  /// The name in lower case, without the `.gz` or `.zst` after its extension.
  public static String plainName(String path) {
    return path.substring(0, path.length() - named(path).suffix.length()).toLowerCase(Locale.ROOT);
  }

  /// For reading: by a file's first bytes, one to a `char`.
  static Compression recognize(String first) {
    return first.startsWith("\037\213") ? GZIP : first.startsWith("(\265/\375") ? ZSTD : NONE;
  }

  /// Replaces the bytes with a member that holds them.
  public void compress(ByteBuilder text, Allocator allocator) {
    if (this == NONE) {
      return;
    }
    ByteBuilder member = new ByteBuilder(allocator, text.length() / 2 + 64);
    OutputStream sink =
        new OutputStream() {
          @Override
          public void write(int oneByte) {
            member.append(oneByte);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            member.append(bytes, offset, offset + length);
          }
        };
    try (OutputStream out =
        this == GZIP ? new GZIPOutputStream(sink, BUFFER_BYTES) : Zstd.writer(sink)) {
      out.write(text.bytes(), 0, text.length());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    text.setLength(0);
    text.append(member.bytes(), 0, member.length());
    allocator.free(member.bytes());
  }

  InputStream decompress(InputFile file) throws IOException {
    InputStream stored =
        new BufferedInputStream(
            new Forward(file), Math.max(BUFFER_BYTES, file.economicalReadBytes()));
    return switch (this) {
      case NONE -> stored;
      case GZIP -> new WholeGzip(stored, file);
      case ZSTD -> Zstd.reader(stored);
    };
  }

  static Compression named(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    return name.endsWith(GZIP.suffix) ? GZIP : name.endsWith(ZSTD.suffix) ? ZSTD : NONE;
  }

  /// Keeps the library unloaded until it is needed.
  private static final class Zstd {
    static InputStream reader(InputStream in) {
      return new ZstdInputStream(in);
    }

    static OutputStream writer(OutputStream out) throws IOException {
      return new ZstdOutputStream(out);
    }
  }

  /// The JDK takes a member with a damaged header for the end of the file, which would lose rows.
  private static final class WholeGzip extends GZIPInputStream {
    private final InputFile file;

    /// Of the last member that has given bytes. The search for another resets the stream's own.
    private int checksum;

    WholeGzip(InputStream stored, InputFile file) throws IOException {
      super(stored, BUFFER_BYTES);
      this.file = file;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = super.read(bytes, offset, length);
      if (count >= 0) {
        checksum = (int) crc.getValue();
      } else {
        byte[] trailer = new byte[Long.BYTES];
        file.read(file.size() - trailer.length, trailer, 0, trailer.length);
        boolean isPadding = Utf8.word(trailer, 0) == 0;
        if (!isPadding && (int) Utf8.word(trailer, 0) != checksum) {
          throw new ZipException("other bytes follow the compressed data");
        }
      }
      return count;
    }
  }

  private static final class Forward extends BlockInputStream {
    private final InputFile file;
    private long position;

    Forward(InputFile file) {
      this.file = file;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
      int count = (int) Math.min(length, file.size() - position);
      if (count == 0) {
        return length == 0 ? 0 : -1;
      }
      file.read(position, bytes, offset, count);
      position += count;
      return count;
    }
  }
}
