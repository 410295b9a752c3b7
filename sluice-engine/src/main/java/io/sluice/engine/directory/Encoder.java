package io.sluice.engine.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Writes the values that records are made of. [Decoder] reads them.
public final class Encoder {
  private static final int MAX_RECORD_BYTES = 1 << 30;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream(256);

  /// Seven bits to a byte, the lowest first, with the top bit set in all bytes but the last.
  public Encoder number(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    out.write((int) rest);
    return this;
  }

  public Encoder flag(boolean value) {
    return number(value ? 1 : 0);
  }

  public Encoder bytes(ByteBuffer value) {
    if (value.remaining() > MAX_RECORD_BYTES - out.size()) {
      throw new SluiceException(
              SqlState.PROGRAM_LIMIT_EXCEEDED, "the transaction's record in the log exceeds 1 GB")
          .hint("Commit more often, or write more rows with each statement.");
    }
    byte[] copy = new byte[value.remaining()];
    value.slice().get(copy);
    number(copy.length).out.writeBytes(copy);
    return this;
  }

  public Encoder text(String value) {
    return bytes(UTF_8.encode(value));
  }

  /// Its place in a list that only ever grows at its end.
  <T> Encoder oneOf(List<T> known, T value) {
    int code = known.indexOf(value);
    if (code < 0) {
      throw new IllegalArgumentException("the format has no code for " + value);
    }
    return number(code);
  }

  public <T> Encoder list(Collection<T> values, BiConsumer<Encoder, T> element) {
    number(values.size());
    values.forEach(value -> element.accept(this, value));
    return this;
  }

  public Encoder integers(List<Integer> values) {
    return list(values, (_, value) -> number(value));
  }

  <T> Encoder optional(@Nullable T value, BiConsumer<Encoder, T> present) {
    return list(value == null ? List.of() : List.of(value), present);
  }

  /// The gap before each run of set bits and its length, or the bits where runs are many.
  Encoder bits(BitSet bits) {
    List<Integer> steps = new ArrayList<>();
    int maxSteps = bits.length() / Byte.SIZE;
    for (int end = 0, start; (start = bits.nextSetBit(end)) >= 0; ) {
      if (steps.size() > maxSteps) {
        return flag(false).bytes(ByteBuffer.wrap(bits.toByteArray()));
      }
      steps.add(start - end);
      end = bits.nextClearBit(start);
      steps.add(end - start);
    }
    return flag(true).integers(steps);
  }

  public byte[] toBytes() {
    return out.toByteArray();
  }
}
