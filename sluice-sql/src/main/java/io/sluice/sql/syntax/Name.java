package io.sluice.sql.syntax;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.List;

/// An identifier, folded to lower case unless it was quoted.
public record Name(String text, boolean isQuoted, int offset) {
  public static final int MAX_BYTES = 63;

  /// As much of a name as PostgreSQL keeps.
  public static String cut(String text) {
    return cut(text, MAX_BYTES);
  }

  public static String cut(String text, int bytes) {
    if (text.length() <= bytes / 3) {
      return text;
    }
    CharBuffer characters = CharBuffer.wrap(text);
    StandardCharsets.UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(characters, ByteBuffer.allocate(bytes), true);
    return text.substring(0, characters.position());
  }

  public static String join(List<Name> parts) {
    return String.join(".", texts(parts));
  }

  public static List<String> texts(List<Name> names) {
    return names.stream().map(Name::text).toList();
  }
}
