package io.sluice.engine.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Reads what an [Encoder] wrote.
public final class Decoder {
  private final ByteBuffer in;

  public Decoder(byte[] record) {
    in = ByteBuffer.wrap(record);
  }

  static IllegalArgumentException unknown(String what) {
    return new IllegalArgumentException("an unknown kind of " + what);
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int integer() {
    return Math.toIntExact(number());
  }

  public boolean flag() {
    return number() != 0;
  }

  /// A copy, which keeps the rest of the record from staying in memory with it.
  public byte[] bytes() {
    byte[] value = new byte[count()];
    in.get(value);
    return value;
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  <T> T oneOf(List<T> known) {
    return known.get(integer());
  }

  public <T> List<T> list(Function<Decoder, T> element) {
    List<T> values = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      values.add(element.apply(this));
    }
    return List.copyOf(values);
  }

  public List<Integer> integers() {
    return list(Decoder::integer);
  }

  <T> @Nullable T optional(Function<Decoder, T> present) {
    return flag() ? present.apply(this) : null;
  }

  BitSet bits() {
    if (!flag()) {
      return BitSet.valueOf(bytes());
    }
    BitSet bits = new BitSet(0);
    for (int left = count(), end = 0; left > 0; left -= 2) {
      int start = end + integer();
      end = start + integer();
      bits.set(start, end);
    }
    return bits;
  }

  /// Of things that take at least a byte each.
  private int count() {
    return Objects.checkIndex(integer(), in.remaining() + 1);
  }
}
