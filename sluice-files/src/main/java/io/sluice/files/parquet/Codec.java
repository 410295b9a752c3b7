package io.sluice.files.parquet;

import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.lz4.Lz4JavaCompressor;
import io.airlift.compress.v3.lz4.Lz4JavaDecompressor;
import io.airlift.compress.v3.zstd.ZstdJavaCompressor;
import io.airlift.compress.v3.zstd.ZstdJavaDecompressor;
import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.files.format.FileOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/// The ways a page is compressed. Each constant has the name of its [CompressionCodec].
enum Codec {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  ZSTD,
  LZ4_RAW,
  /// Only read.
  BROTLI,
  /// Written with Hadoop's framing by some programs, and without by others.
  LZ4;

  /// For one thread.
  interface Packer {
    void compress(ByteBuilder page, ByteBuilder out);
  }

  /// For one thread.
  interface Unpacker {
    /// Returns the number of bytes produced.
    int decompress(byte[] input, int start, int length, byte[] out, int outLength)
        throws IOException;
  }

  static Codec of(CompressionCodec stored) {
    return switch (stored) {
      case LZO -> throw SluiceException.unsupported("Parquet compression " + stored);
      default -> valueOf(stored.name());
    };
  }

  static Codec named(String option) {
    return switch (option) {
      case "uncompressed", "none" -> UNCOMPRESSED;
      case "snappy" -> SNAPPY;
      case "gzip" -> GZIP;
      case "zstd" -> ZSTD;
      case "lz4", "lz4_raw" -> LZ4_RAW;
      default -> throw FileOptions.invalid("compression", "snappy, zstd, gzip, lz4 or none");
    };
  }

  CompressionCodec stored() {
    return CompressionCodec.valueOf(name());
  }

  Packer newPacker() {
    return switch (this) {
      case UNCOMPRESSED -> (page, out) -> out.append(page.bytes(), 0, page.length());
      case SNAPPY -> new SnappyEncoder()::compress;
      case BROTLI -> throw new IllegalStateException("no option names it");
      case GZIP -> Codec::gzip;
      case ZSTD -> packer(new ZstdJavaCompressor());
      case LZ4_RAW, LZ4 -> packer(new Lz4JavaCompressor());
    };
  }

  /// Null when there is nothing to do.
  @Nullable Unpacker newUnpacker() {
    return switch (this) {
      case UNCOMPRESSED -> null;
      case SNAPPY -> SnappyDecoder::decompress;
      case GZIP ->
          (input, start, length, out, outLength) ->
              drain(
                  new GZIPInputStream(new ByteArrayInputStream(input, start, length), 8192),
                  out,
                  outLength);
      case BROTLI ->
          (input, start, length, out, outLength) ->
              drain(
                  new BrotliInputStream(new ByteArrayInputStream(input, start, length)),
                  out,
                  outLength);
      case ZSTD -> unpacker(new ZstdJavaDecompressor());
      case LZ4_RAW -> unpacker(new Lz4JavaDecompressor());
      case LZ4 -> Codec::unpackHadoopLz4;
    };
  }

  private static Packer packer(Compressor compressor) {
    return (page, out) -> {
      int room = compressor.maxCompressedLength(page.length());
      int length =
          compressor.compress(
              page.bytes(), 0, page.length(), out.reserve(room), out.length(), room);
      out.setLength(out.length() + length);
    };
  }

  private static Unpacker unpacker(Decompressor decompressor) {
    return (input, start, length, out, outLength) ->
        decompressor.decompress(input, start, length, out, 0, outLength);
  }

  private static void gzip(ByteBuilder page, ByteBuilder out) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream stream = new GZIPOutputStream(packed, 8192)) {
      stream.write(page.bytes(), 0, page.length());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    out.append(packed.toByteArray(), 0, packed.size());
  }

  private static int drain(InputStream stream, byte[] out, int outLength) throws IOException {
    try (stream) {
      int count = stream.readNBytes(out, 0, outLength);
      // Reading to the end checks the stream's own checksum.
      return stream.read() < 0 ? count : -1;
    }
  }

  /// Hadoop puts the sizes of each block, unpacked and packed, before it.
  private static int unpackHadoopLz4(
      byte[] input, int start, int length, byte[] out, int outLength) {
    Decompressor lz4 = new Lz4JavaDecompressor();
    ByteBuffer frames = ByteBuffer.wrap(input, start, length);
    int produced = 0;
    while (frames.hasRemaining()) {
      int unpacked = frames.remaining() < Long.BYTES ? -1 : frames.getInt();
      int packed = unpacked < 0 ? -1 : frames.getInt();
      if (packed < 0 || packed > frames.remaining() || unpacked > outLength - produced) {
        return lz4.decompress(input, start, length, out, 0, outLength);
      }
      produced += lz4.decompress(input, frames.position(), packed, out, produced, unpacked);
      frames.position(frames.position() + packed);
    }
    return produced;
  }
}
