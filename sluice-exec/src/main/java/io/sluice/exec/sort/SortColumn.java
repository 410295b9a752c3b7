package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Floats;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.rows.ValueOrder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;

/// One sort key. Besides comparing values, it spells each as a series of words, such that the first
/// word in which two values differ decides their order as a signed `long`.
public record SortColumn(int position, ValueOrder order, boolean descending, boolean nullsFirst) {
  /// The depth of the word that tells NULL from the rest. A value's own words start at zero.
  static final int NULL_DEPTH = -1;

  /// The eighth byte of a text's word says how many bytes were left, up to eight.
  private static final int TEXT_BYTES_PER_WORD = 7;

  private static final VarHandle BIG_ENDIAN_WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  int compare(Chunk left, int leftRow, Chunk right, int rightRow) {
    return compareValues(left.column(position), leftRow, right.column(position), rightRow);
  }

  /// Negative if the left value, which may be NULL, comes first.
  public int compareValues(Vector leftValues, int leftRow, Vector rightValues, int rightRow) {
    boolean isLeftNull = leftValues.isNull(leftRow);
    boolean isRightNull = rightValues.isNull(rightRow);
    if (isLeftNull || isRightNull) {
      return isLeftNull == isRightNull ? 0 : isLeftNull == nullsFirst ? -1 : 1;
    }
    int ascending = order.compare(leftValues, leftRow, rightValues, rightRow);
    return descending ? -ascending : ascending;
  }

  /// One word for each row of a chunk. A smaller word means an earlier row; equal words say
  /// nothing.
  long[] prefixes(Chunk chunk, Allocator allocator) {
    int count = chunk.rowCount();
    Vector vector = chunk.column(position);
    long[] words = allocator.longs(count);
    boolean[] nulls = vector.nulls();
    fillWords(vector, 0, Rows.all(), 0, count, words);
    long nullWord = nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int row = 0; nulls != null && row < count; row++) {
      words[row] = nulls[row] ? nullWord : words[row];
    }
    return words;
  }

  boolean isOneWord() {
    return order == ValueOrder.LONG || order == ValueOrder.FLOAT;
  }

  /// Whether a row's value goes on after its word at this depth.
  boolean hasNextWord(Vector vector, int row, int depth) {
    if (depth == NULL_DEPTH) {
      return !vector.isNull(row);
    }
    return switch (order) {
      case LONG, FLOAT -> false;
      case WIDE_NUMERIC -> vector instanceof WideVector && depth < 2;
      case VARIABLE_NUMERIC -> depth < 3;
      case INTERVAL -> depth < 1;
      default -> {
        TextVector text = (TextVector) vector;
        yield order.keyEnd(text, row) - text.start(row) > (depth + 1) * TEXT_BYTES_PER_WORD;
      }
    };
  }

  /// Sets `words[i]` to the word of `rows[i]` at a depth that the row reaches.
  void fillWords(Vector vector, int depth, int[] rows, int from, int to, long[] words) {
    if (depth == NULL_DEPTH) {
      for (int i = from; i < to; i++) {
        words[i] = vector.isNull(rows[i]) == nullsFirst ? 0 : 1;
      }
      return;
    }
    long flip = descending ? -1 : 0;
    switch (vector) {
      case CompressedTextVector _ ->
          throw new IllegalArgumentException("a sort needs readable text");
      case LongVector longs when order == ValueOrder.FLOAT -> {
        for (int i = from; i < to; i++) {
          words[i] = Floats.rank(longs.values()[rows[i]]) ^ flip;
        }
      }
      case LongVector longs -> {
        for (int i = from; i < to; i++) {
          words[i] = longs.values()[rows[i]] ^ flip;
        }
      }
      case TextVector text -> {
        // Each loop has one cache miss for a row, so that many overlap.
        for (int i = from; i < to; i++) {
          int start = text.start(rows[i]) + depth * TEXT_BYTES_PER_WORD;
          words[i] = (long) (order.keyEnd(text, rows[i]) - start) << Integer.SIZE | start;
        }
        for (int i = from; i < to; i++) {
          words[i] =
              textWord(text.bytes(), (int) words[i], (int) (words[i] >> Integer.SIZE)) ^ flip;
        }
      }
      case WideVector wide -> {
        for (int i = from; i < to; i++) {
          words[i] = wide.isNull(rows[i]) ? 0 : wideWord(wide, rows[i], depth) ^ flip;
        }
      }
    }
  }

  private static long textWord(byte[] bytes, int start, int bytesLeft) {
    int left = Math.min(bytesLeft, Long.BYTES);
    int length = Math.min(left, TEXT_BYTES_PER_WORD);
    long word = 0;
    if (start + Long.BYTES <= bytes.length) {
      word = (long) BIG_ENDIAN_WORDS.get(bytes, start) & ~(-1L >>> Byte.SIZE * length);
    } else {
      for (int i = 0; i < length; i++) {
        word |= Byte.toUnsignedLong(bytes[start + i]) << Byte.SIZE * (TEXT_BYTES_PER_WORD - i);
      }
    }
    return (word | left) ^ Long.MIN_VALUE;
  }

  private long wideWord(WideVector wide, int row, int depth) {
    if (order == ValueOrder.INTERVAL) {
      Interval interval = Values.getInterval(wide, row);
      return depth == 0 ? interval.wholeDays() : interval.microsOfLastDay();
    }
    if (order == ValueOrder.VARIABLE_NUMERIC) {
      return variableWord(Values.getNumeric(SqlType.NUMERIC, wide, row), depth);
    }
    long low = wide.low()[row];
    long high = wide.high()[row];
    return switch (depth) {
      // Saturated, so that it agrees with the only word of a vector of one lane.
      case 0 -> Numerics.fitsLong(low, high) ? low : high >> 63 ^ Long.MAX_VALUE;
      case 1 -> high;
      default -> low ^ Long.MIN_VALUE;
    };
  }

  /// The nearest double, which mostly decides; then the exponent, and the digits padded to 38.
  private static long variableWord(BigDecimal value, int depth) {
    if (depth == 0) {
      return Floats.rank(Double.doubleToRawLongBits(value.doubleValue()));
    }
    if (depth == 1) {
      return value.signum() * ((long) value.precision() - value.scale() + Integer.MAX_VALUE);
    }
    BigInteger digits =
        value
            .unscaledValue()
            .multiply(BigInteger.TEN.pow(Numerics.MAX_PRECISION - value.precision()));
    return depth == 2 ? Numerics.highHalf(digits) : digits.longValue() ^ Long.MIN_VALUE;
  }
}
