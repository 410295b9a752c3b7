package io.sluice.data.text;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads and prints `{1,"two words",NULL}`.
record ArrayForm(SqlType type, TextForm element, ArrayCodec codec) implements TextForm {
  private static final Pattern BOUNDS =
      Pattern.compile("\\[(?:([+-]?\\d{1,9}):)?([+-]?\\d{1,9})]\\s*(\\[.*)?=");

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    VectorBuilder elements = VectorBuilder.of(element.type(), Allocator.HEAP, 8);
    new Reader(utf8, start, end).readInto(elements);
    TextVectorBuilder arrays = (TextVectorBuilder) out;
    codec.write(elements.build(), 0, elements.size(), arrays.bytes());
    arrays.endValue();
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    VectorBuilder builder = VectorBuilder.of(element.type(), Allocator.HEAP, 8);
    int count = codec.read((TextVector) vector, row, builder);
    Vector elements = builder.build();
    out.append('{');
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        out.append(',');
      }
      if (elements.isNull(i)) {
        out.append("NULL");
      } else {
        int start = out.length();
        element.format(elements, i, out);
        quoteIfNeeded(out, start);
      }
    }
    out.append('}');
  }

  private static void quoteIfNeeded(ByteBuilder out, int start) {
    byte[] bytes = out.bytes();
    boolean isNeeded = start == out.length() || spellsNull(bytes, start, out.length());
    for (int i = start; i < out.length() && !isNeeded; i++) {
      isNeeded = Ascii.isSpace(bytes[i]) || "{},\"\\".indexOf(bytes[i]) >= 0;
    }
    if (isNeeded) {
      byte[] plain = out.cut(start);
      out.append('"');
      for (byte character : plain) {
        if (character == '"' || character == '\\') {
          out.append('\\');
        }
        out.append(character);
      }
      out.append('"');
    }
  }

  private static boolean spellsNull(byte[] bytes, int start, int end) {
    return end - start == 4
        && new String(bytes, start, 4, StandardCharsets.ISO_8859_1).equalsIgnoreCase("null");
  }

  private final class Reader {
    private final byte[] utf8;
    private final int start;
    private final int end;
    private final ByteBuilder value = new ByteBuilder(Allocator.HEAP, 32);
    private int next;

    Reader(byte[] utf8, int start, int end) {
      this.utf8 = utf8;
      this.start = start;
      this.end = end;
      next = start;
    }

    void readInto(VectorBuilder elements) {
      int declaredLength = peek() == '[' ? readBounds() : -1;
      if (!takes('{')) {
        throw malformed("An array starts with \"{\".");
      }
      if (peek() == '{') {
        throw manyDimensions();
      }
      if (!takes('}')) {
        do {
          readElement(elements);
        } while (takes(','));
        if (!takes('}')) {
          throw malformed("An element is followed by \",\" or \"}\".");
        }
      }
      if (peek() >= 0) {
        throw malformed("Nothing may follow the closing brace.");
      }
      if (declaredLength >= 0 && declaredLength != elements.size()) {
        throw malformed("The bounds do not match the elements.");
      }
    }

    private int readBounds() {
      int from = next;
      while (next < end && utf8[next] != '{') {
        next++;
      }
      Matcher bounds = BOUNDS.matcher(Ascii.trimmed(utf8, from, next));
      if (!bounds.matches()) {
        throw malformed("Bounds are written as in [1:2]={a,b}.");
      }
      int lower = bounds.group(1) == null ? 1 : Integer.parseInt(bounds.group(1));
      int upper = Integer.parseInt(bounds.group(2));
      if (upper < lower) {
        throw new SluiceException(
            SqlState.ARRAY_SUBSCRIPT_ERROR, "upper bound cannot be less than lower bound");
      } else if (bounds.group(3) != null) {
        throw manyDimensions();
      } else if (lower != 1) {
        throw SluiceException.unsupported("an array with a lower bound other than 1");
      }
      return upper;
    }

    private void readElement(VectorBuilder elements) {
      value.setLength(0);
      if (takes('"')) {
        for (byte character; (character = take()) != '"'; ) {
          value.append(character == '\\' ? take() : character);
        }
      } else if (readUnquoted()) {
        elements.appendNull();
        return;
      }
      element.parse(value.bytes(), 0, value.length(), elements);
    }

    /// Returns whether the element is NULL.
    private boolean readUnquoted() {
      boolean hasEscapes = false;
      int length = 0;
      for (byte character; (character = take()) != ',' && character != '}'; ) {
        if (character == '"' || character == '{') {
          throw malformed("Unexpected \"" + (char) character + "\" character.");
        }
        hasEscapes |= character == '\\';
        value.append(character == '\\' ? take() : character);
        length = Ascii.isSpace(character) ? length : value.length();
      }
      next--;
      if (length == 0) {
        throw malformed("An element is missing.");
      }
      value.setLength(length);
      return !hasEscapes && spellsNull(value.bytes(), 0, length);
    }

    private byte take() {
      if (next == end) {
        throw malformed("The text ends too soon.");
      }
      return utf8[next++];
    }

    /// The next byte that is no space, or -1.
    private int peek() {
      while (next < end && Ascii.isSpace(utf8[next])) {
        next++;
      }
      return next < end ? Byte.toUnsignedInt(utf8[next]) : -1;
    }

    private boolean takes(char wanted) {
      boolean isThere = peek() == wanted;
      next += isThere ? 1 : 0;
      return isThere;
    }

    private SluiceException malformed(String hint) {
      return new SluiceException(
              SqlState.INVALID_TEXT_REPRESENTATION,
              "malformed array literal: " + Ascii.quoted(Ascii.trimmed(utf8, start, end)))
          .hint(hint);
    }

    private static SluiceException manyDimensions() {
      return SluiceException.unsupported("an array of more than one dimension");
    }
  }
}
