package io.sluice.files.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/// The encodings that text is read from.
public final class Encodings {
  /// PostgreSQL's names, where Java lacks them or means a smaller set by them.
  private static final Map<String, String> POSTGRES_NAMES =
      Map.of(
          "unicode",
          "UTF-8",
          "sjis",
          "windows-31j",
          "uhc",
          "x-windows-949",
          "latin7",
          "ISO-8859-13",
          "win874",
          "x-windows-874");

  private Encodings() {}

  /// Reads the option `encoding`, which takes PostgreSQL's names and Java's.
  public static Charset of(FileOptions options) {
    String name = folded(options.keyword("encoding", "utf8"));
    if (name.equals("utf8")) {
      return StandardCharsets.UTF_8;
    }
    String wanted =
        folded(POSTGRES_NAMES.getOrDefault(name, name.replaceFirst("^win(?=\\d)", "cp")));
    return Charset.availableCharsets().values().stream()
        .filter(
            each ->
                Stream.concat(Stream.of(each.name()), each.aliases().stream())
                    .anyMatch(alias -> folded(alias).equals(wanted)))
        .findFirst()
        .orElseThrow(
            () ->
                FileOptions.invalid(
                    "encoding",
                    "the name of an encoding, such as UTF8, WIN1252, LATIN1 or UTF16LE"));
  }

  /// Adds a hint to an error about bytes that are not valid.
  public static SluiceException explain(SluiceException failure, TextFile file) {
    return failure.state() == SqlState.CHARACTER_NOT_IN_REPERTOIRE
        ? failure.hint(
            "The file was read as %s. Set the option ENCODING to its encoding, such as WIN1252."
                .formatted(file.encoding()))
        : failure;
  }

  /// The encoding that a byte order mark names, or the given one.
  ///
  /// @param first a text's first bytes, one to a `char`
  static Charset marked(String first, Charset given) {
    if (first.startsWith("\377\376")) {
      return first.startsWith("\0\0", 2) ? StandardCharsets.UTF_32LE : StandardCharsets.UTF_16LE;
    }
    if (first.startsWith("\376\377") || first.startsWith("\0\0\376\377")) {
      return first.startsWith("\0") ? StandardCharsets.UTF_32BE : StandardCharsets.UTF_16BE;
    }
    return first.startsWith(TextFile.MARK) ? StandardCharsets.UTF_8 : given;
  }

  /// What is not valid becomes a zero byte, which no text may hold. So the error comes from the
  /// reader of values, which knows the line and column.
  static InputStream toUtf8(InputStream encoded, Charset charset) {
    Reader reader =
        new InputStreamReader(
            encoded,
            charset
                .newDecoder()
                .replaceWith("\0")
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE));
    return new BlockInputStream() {
      private final char[] chars = new char[8192];
      private ByteBuffer ready = ByteBuffer.allocate(0);

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!ready.hasRemaining()) {
          // A decoder never parts a pair of surrogates.
          int count = reader.read(chars);
          if (count < 0) {
            return -1;
          }
          ready = ByteBuffer.wrap(new String(chars, 0, count).getBytes(StandardCharsets.UTF_8));
        }
        int count = Math.min(length, ready.remaining());
        ready.get(bytes, offset, count);
        return count;
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
  }
}
