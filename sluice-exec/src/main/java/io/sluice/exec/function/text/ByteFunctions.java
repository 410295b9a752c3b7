package io.sluice.exec.function.text;

import static io.sluice.data.type.TypeKind.BIGINT;
import static io.sluice.data.type.TypeKind.BYTEA;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.TEXT;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.IntegerFunctions;
import io.sluice.exec.function.scalar.Overloads;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/// Functions of `bytea`: its parts, its digests and its encodings.
public final class ByteFunctions {
  private ByteFunctions() {}

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "substring", "substr" -> {
        bytes(f, Strings::substring, BYTEA, INTEGER);
        bytes(f, Strings::substring, BYTEA, INTEGER, INTEGER);
      }
      case "overlay" -> {
        bytes(f, Strings::overlay, BYTEA, BYTEA, INTEGER);
        bytes(f, Strings::overlay, BYTEA, BYTEA, INTEGER, INTEGER);
      }
      case "strpos" ->
          f.of(BYTEA, BYTEA).total().returns(INTEGER, Kernel.toLane(Strings::position));
      case "btrim", "ltrim", "rtrim" ->
          bytes(
              f,
              (in, row, out) ->
                  Strings.trim(in, row, !name.equals("rtrim"), !name.equals("ltrim"), out),
              BYTEA,
              BYTEA);
      case "reverse" -> bytes(f, Strings::reverse, BYTEA);
      case "bit_length" -> f.of(BYTEA).returns(INTEGER, bitLength());
      case "bit_count" ->
          f.of(BYTEA).total().returns(BIGINT, Kernel.toLane(ByteFunctions::bitCount));
      case "get_byte" ->
          f.of(BYTEA, INTEGER).returns(INTEGER, Kernel.toLane((in, row) -> get(in, row, 8)));
      case "get_bit" ->
          f.of(BYTEA, BIGINT).returns(INTEGER, Kernel.toLane((in, row) -> get(in, row, 1)));
      case "set_byte" -> bytes(f, (in, row, out) -> set(in, row, 8, out), BYTEA, INTEGER, INTEGER);
      case "set_bit" -> bytes(f, (in, row, out) -> set(in, row, 1, out), BYTEA, BIGINT, INTEGER);
      case "md5" -> {
        f.of(TEXT).returns(TEXT, digest("MD5"));
        f.of(BYTEA).returns(TEXT, digest("MD5"));
      }
      case "sha224", "sha256", "sha384", "sha512" ->
          f.of(BYTEA).returns(BYTEA, digest("SHA-" + name.substring(3)));
      case "crc32" -> checksum(f, CRC32::new);
      case "crc32c" -> checksum(f, CRC32C::new);
      case "encode" ->
          f.of(BYTEA, TEXT)
              .compiles(
                  1,
                  BinaryText::of,
                  TEXT,
                  (format, in, row, out) ->
                      format.encode(in.text(0), row, (TextVectorBuilder) out));
      case "decode" ->
          f.of(TEXT, TEXT)
              .compiles(
                  1,
                  BinaryText::of,
                  BYTEA,
                  (format, in, row, out) ->
                      format.decode(in.getString(0, row), (TextVectorBuilder) out));
      case "convert_to" -> convert(f, TEXT, BYTEA);
      case "convert_from" -> convert(f, BYTEA, TEXT);
      default -> {}
    }
  }

  static Kernel bitLength() {
    Kernel bits = Kernel.toLane((in, row) -> 8 * Strings.byteLength(in, row));
    return in -> IntegerFunctions.checked((LongVector) bits.apply(in), INTEGER, in.count());
  }

  private static void bytes(Overloads f, Kernel.TextOperation operation, TypeKind... parameters) {
    f.of(parameters).returns(BYTEA, Kernel.toText(operation));
  }

  private static long bitCount(Arguments in, int row) {
    TextVector data = in.text(0);
    long count = 0;
    for (int i = data.start(row); i < data.end(row); i++) {
      count += Integer.bitCount(data.bytes()[i] & 0xFF);
    }
    return count;
  }

  private static long get(Arguments in, int row, int width) {
    long bit = firstBit(in, row, width);
    return in.text(0).bytes()[in.text(0).start(row) + (int) (bit / 8)] >> bit % 8
        & (1 << width) - 1;
  }

  private static void set(Arguments in, int row, int width, ByteBuilder out) {
    long bit = firstBit(in, row, width);
    int value = (int) in.getLong(2, row);
    if (width == 1 && value >>> 1 != 0) {
      throw new SluiceException(SqlState.INVALID_PARAMETER_VALUE, "new bit must be 0 or 1");
    }
    int index = out.length() + (int) (bit / 8);
    Strings.copy(in.text(0), row, out);
    int mask = (1 << width) - 1 << bit % 8;
    out.bytes()[index] = (byte) (out.bytes()[index] & ~mask | value << bit % 8 & mask);
  }

  /// Where the field that the second argument numbers begins.
  private static long firstBit(Arguments in, int row, int width) {
    long fields = Strings.byteLength(in, row) * 8 / width;
    long index = in.getLong(1, row);
    if (index < 0 || index >= fields) {
      throw new SluiceException(
          SqlState.ARRAY_SUBSCRIPT_ERROR,
          "index " + index + " out of valid range, 0.." + (fields - 1));
    }
    return index * width;
  }

  /// In hexadecimal if the result is text.
  private static Kernel digest(String algorithm) {
    return in -> {
      MessageDigest digest = newDigest(algorithm);
      TextVector data = in.text(0);
      return Kernel.toText(
              (_, row, out) -> {
                digest.update(data.bytes(), data.start(row), data.end(row) - data.start(row));
                byte[] hash = digest.digest();
                if (in.resultType().kind() == TEXT) {
                  BinaryText.appendHex(hash, 0, hash.length, out);
                } else {
                  out.append(hash, 0, hash.length);
                }
              })
          .apply(in);
    };
  }

  private static MessageDigest newDigest(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw SluiceException.unsupported(algorithm + " in this JVM").causedBy(e);
    }
  }

  private static void checksum(Overloads f, Supplier<Checksum> algorithm) {
    Kernel.LaneOperation operation =
        (in, row) -> {
          TextVector data = in.text(0);
          Checksum sum = algorithm.get();
          sum.update(data.bytes(), data.start(row), data.end(row) - data.start(row));
          return sum.getValue();
        };
    f.of(BYTEA).total().returns(BIGINT, Kernel.toLane(operation));
  }

  private static void convert(Overloads f, TypeKind from, TypeKind to) {
    f.of(from, TEXT)
        .compiles(
            1,
            ByteFunctions::requireUtf8,
            to,
            (_, in, row, out) -> {
              TextVector data = in.text(0);
              Utf8.validate(data.bytes(), data.start(row), data.end(row));
              ((TextVectorBuilder) out).appendBytes(data.bytes(), data.start(row), data.end(row));
            });
  }

  private static String requireUtf8(String encoding) {
    if (!encoding.matches("(?i)utf[-_]?8|unicode")) {
      throw SluiceException.unsupported("the encoding \"" + encoding + "\"")
          .hint("Text is always UTF8.");
    }
    return encoding;
  }
}
