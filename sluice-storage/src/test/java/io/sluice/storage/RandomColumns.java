package io.sluice.storage;

import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.TestTask;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/// Columns of boxed values whose shape changes every few thousand rows, so that they meet every
/// encoding and the changes between them.
final class RandomColumns {
  private static final String[] WORDS = {
    "the", "quick", "packages", "über", "sleep", "furiously", "日本語", "a", "deposits", ", ", "\0"
  };

  private RandomColumns() {}

  static List<List<Object>> rows(List<SqlType> types, int count, Random random) {
    List<List<Object>> columns = types.stream().map(type -> column(type, count, random)).toList();
    return IntStream.range(0, count)
        .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
        .toList();
  }

  /// Chunks that are full, nearly full or tiny.
  static List<Chunk> chunks(List<SqlType> types, List<List<Object>> rows, Random random) {
    List<Chunk> chunks = new ArrayList<>();
    for (int from = 0; from < rows.size(); ) {
      int size =
          random.nextBoolean() ? Chunk.MAX_ROWS : 1 + random.nextInt(1 << random.nextInt(12));
      int to = Math.min(rows.size(), from + size);
      chunks.addAll(TestTask.chunks(types, rows.subList(from, to)));
      from = to;
    }
    return chunks;
  }

  static String sentence(Random random, int words) {
    return String.join(" ", random.ints(words, 0, WORDS.length).mapToObj(i -> WORDS[i]).toList());
  }

  private static List<Object> column(SqlType type, int count, Random random) {
    List<Object> values = new ArrayList<>();
    while (values.size() < count) {
      double nullShare = new double[] {0, 0, 0, 0.01, 0.5, 1}[random.nextInt(6)];
      LongSupplier numbers = numbers(random);
      int style = random.nextInt(3);
      for (int left = 1 + random.nextInt(12_000); left > 0; left--) {
        long number = numbers.getAsLong();
        values.add(random.nextDouble() < nullShare ? null : box(type, number, style));
      }
    }
    return values;
  }

  private static LongSupplier numbers(Random random) {
    long base = random.nextLong() >> random.nextInt(64);
    long step = random.nextInt(-3, 4);
    int bits = 1 + random.nextInt(1 << random.nextInt(7));
    AtomicLong state = new AtomicLong(base);
    return switch (random.nextInt(5)) {
      case 0 -> () -> state.addAndGet(step);
      case 1 -> () -> random.nextInt(200) == 0 ? state.addAndGet(random.nextInt()) : state.get();
      case 2 -> random::nextLong;
      default -> () -> base + (random.nextLong() >>> -bits);
    };
  }

  private static Object box(SqlType type, long number, int style) {
    return switch (type.kind()) {
      case UUID,
          JSON,
          JSONB,
          ARRAY,
          TIME,
          ELEMENT,
          OID,
          NAME,
          LETTER,
          REGCLASS,
          REGTYPE,
          REGNAMESPACE,
          REGPROC,
          REGROLE,
          RECORD ->
          throw new AssertionError(type);
      case BOOLEAN -> number % 2 == 0;
      case SMALLINT -> (long) (short) number;
      case INTEGER, DATE -> (long) (int) number;
      case BIGINT, TIMESTAMP, TIMESTAMPTZ -> number;
      case REAL -> (double) (float) number;
      case DOUBLE -> style == 0 ? number / 8.0 : Double.longBitsToDouble(number);
      case INTERVAL -> new Interval((int) number % 13, (int) (number >> 4), number);
      case NUMERIC -> {
        BigInteger digits = BigInteger.valueOf(type.lanes() == 1 ? number / 10 : number);
        yield new BigDecimal(
            type.lanes() > 1 && style == 0 ? digits.shiftLeft(40) : digits,
            type.isFixedNumeric() ? type.scale() : (int) (number & 7));
      }
      case BYTEA -> {
        byte[] bytes = new byte[(int) (number & 31)];
        new Random(number).nextBytes(bytes);
        yield ByteBuffer.wrap(bytes).asReadOnlyBuffer();
      }
      case TEXT, VARCHAR, CHAR, UNKNOWN ->
          style == 0 ? "#" + number : sentence(new Random(number), (int) (number & 15));
    };
  }
}
