package io.sluice.exec.rows;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import io.sluice.plan.Ids;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/// Boxed rows for property tests, their order by the SQL rules, and the many forms in which chunks
/// may hold them.
public final class RandomRows {
  public static final SqlType MONEY = SqlType.numeric(15, 2);
  public static final SqlType WIDE = SqlType.numeric(38, 2);
  public static final List<SqlType> TYPES =
      List.of(
          SqlType.INTEGER,
          SqlType.BIGINT,
          SqlType.BOOLEAN,
          MONEY,
          WIDE,
          SqlType.NUMERIC,
          SqlType.DOUBLE,
          SqlType.INTERVAL,
          SqlType.TEXT);

  private static final double[] ODD_DOUBLES = {
    0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1), Double.NEGATIVE_INFINITY, -1e300
  };
  private static final List<String> ODD_TEXTS =
      List.of("", "\0", "é", "abcdefg", "abcdefg\0", "abcdefgh", "\uFFFD", "\uD83D\uDE00");

  private RandomRows() {}

  /// One of about `domain` values, in any of its equal spellings, or sometimes NULL.
  public static Object value(SqlType type, int domain, double nullShare, Random random) {
    if (random.nextDouble() < nullShare) {
      return null;
    }
    int pick = random.nextInt(domain);
    long signed = pick - domain / 3;
    return switch (type.kind()) {
      case BOOLEAN -> pick % 2 == 0;
      case INTEGER -> signed;
      case BIGINT ->
          switch (pick) {
            case 1 -> Long.MIN_VALUE;
            case 2 -> Long.MAX_VALUE;
            default -> signed * 1_000_000_000_039L;
          };
      case DOUBLE -> pick < ODD_DOUBLES.length ? ODD_DOUBLES[pick] : signed / 4.0;
      case INTERVAL ->
          random.nextBoolean()
              ? new Interval(0, (int) signed / 2, signed % 2)
              : new Interval(1, (int) signed / 2 - 31, Interval.MICROS_PER_DAY + signed % 2);
      case NUMERIC -> {
        BigDecimal number = BigDecimal.valueOf(signed, 2);
        if (type.lanes() > 1 && pick % 7 == 3) {
          number = number.add(BigDecimal.TEN.pow(25).multiply(BigDecimal.valueOf(pick % 3 - 1)));
        }
        yield type.isFixedNumeric() ? number : number.setScale(2 + random.nextInt(2));
      }
      default ->
          pick < ODD_TEXTS.size()
              ? ODD_TEXTS.get(pick)
              : (pick % 2 == 0 ? "a long prefix that many share " : "") + pick;
    };
  }

  public static List<List<Object>> rows(
      List<SqlType> types, int count, int domain, double nullShare, Random random) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      List<Object> values = new ArrayList<>();
      types.forEach(type -> values.add(value(type, domain, nullShare, random)));
      rows.add(values);
    }
    return rows;
  }

  public static List<Column> columns(List<SqlType> types, Ids ids) {
    return types.stream().map(type -> ids.newColumn("c", type)).toList();
  }

  /// Compares values that are not NULL.
  public static int compare(Object left, Object right) {
    return switch (left) {
      case Long number -> number.compareTo((Long) right);
      case Boolean flag -> flag.compareTo((Boolean) right);
      case Double number -> Double.compare(number + 0.0, (Double) right + 0.0);
      case BigDecimal number -> number.compareTo((BigDecimal) right);
      case Interval interval -> Long.compare(micros(interval), micros((Interval) right));
      default -> Arrays.compareUnsigned(utf8(left), utf8(right));
    };
  }

  /// The row with each value in a form that `equals` compares as SQL does.
  public static List<Object> canonical(List<Object> row) {
    List<Object> values = new ArrayList<>();
    for (Object value : row) {
      values.add(
          switch (value) {
            case Double number -> number + 0.0;
            case BigDecimal number -> number.stripTrailingZeros();
            case Interval interval -> micros(interval);
            case null, default -> value;
          });
    }
    return values;
  }

  /// Chunks of uneven lengths, with garbage under NULLs, tight or loose bounds and, in some calls,
  /// a dictionary for each chunk.
  public static List<Chunk> chunks(List<SqlType> types, List<List<Object>> rows, Random random) {
    boolean usesDictionaries = random.nextBoolean();
    List<Chunk> chunks = new ArrayList<>();
    for (int from = 0; from < rows.size(); ) {
      int length = random.nextInt(4) == 0 ? 1 + random.nextInt(100) : Chunk.MAX_ROWS;
      List<List<Object>> part = rows.subList(from, Math.min(rows.size(), from + length));
      Chunk chunk = TestTask.chunks(types, part).getFirst();
      for (int column = 0; column < types.size(); column++) {
        chunk.columns()[column] =
            switch (chunk.column(column)) {
              case LongVector longs -> disguise(longs, part.size(), random);
              case TextVector text when usesDictionaries -> encode(text, part.size());
              case Vector other -> other;
            };
      }
      chunks.add(chunk);
      from += part.size();
    }
    return chunks;
  }

  /// Deals the chunks to some stages of the sink, and finishes it.
  public static void feed(Sink sink, List<Chunk> chunks, int stageCount, TestTask task) {
    for (int index = 0; index < stageCount; index++) {
      Stage stage = sink.newStage(task);
      for (int i = index; i < chunks.size(); i += stageCount) {
        push(stage, chunks.get(i), task);
      }
      stage.finish();
    }
    sink.finish(task);
  }

  /// Pushes a copy that lies in scratch, so that a stage which keeps it reads garbage later.
  public static void push(Stage stage, Chunk chunk, TestTask task) {
    int mark = task.scratch().mark();
    stage.push(chunk.copy(0, chunk.rowCount(), task.scratch()));
    task.scratch().release(mark);
  }

  /// How often each row occurs.
  public static Map<List<Object>, Integer> bag(List<List<Object>> rows) {
    Map<List<Object>, Integer> bag = new HashMap<>();
    rows.forEach(row -> bag.merge(row, 1, Integer::sum));
    return bag;
  }

  private static Vector disguise(LongVector longs, int count, Random random) {
    for (int row = 0; row < count; row++) {
      if (longs.isNull(row)) {
        longs.values()[row] = random.nextLong();
      }
    }
    return random.nextInt(3) == 0 ? new LongVector(longs.values(), longs.nulls()) : longs;
  }

  private static Vector encode(TextVector text, int count) {
    Map<String, Integer> codeOfText = new LinkedHashMap<>();
    int[] codes = new int[count];
    for (int row = 0; row < count; row++) {
      codeOfText.putIfAbsent(text.getString(row), codeOfText.size());
      codes[row] = codeOfText.get(text.getString(row));
    }
    VectorBuilder builder = VectorBuilder.of(SqlType.TEXT, Allocator.HEAP, 1);
    codeOfText.keySet().forEach(builder::appendValue);
    TextEntries entries = ((TextVector) builder.build()).entries();
    return new TextVector(
        new TextEntries(entries.bytes(), entries.offsets(), entries.count(), true),
        codes,
        text.nulls());
  }

  private static long micros(Interval interval) {
    return (interval.months() * 30L + interval.days()) * Interval.MICROS_PER_DAY
        + interval.micros();
  }

  private static byte[] utf8(Object text) {
    return ((String) text).getBytes(StandardCharsets.UTF_8);
  }
}
