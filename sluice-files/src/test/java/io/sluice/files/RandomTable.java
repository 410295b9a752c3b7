package io.sluice.files;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Uuids;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.plan.catalog.ColumnDefinition;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Seeded rows with a column of every type that has a fixed form in files.
final class RandomTable {
  static final List<ColumnDefinition> COLUMNS =
      List.of(
              SqlType.BOOLEAN,
              SqlType.SMALLINT,
              SqlType.INTEGER,
              SqlType.BIGINT,
              SqlType.numeric(9, 2),
              SqlType.numeric(18, 4),
              SqlType.numeric(38, 10),
              SqlType.REAL,
              SqlType.DOUBLE,
              SqlType.TEXT,
              new SqlType(TypeKind.VARCHAR, 30, 0),
              new SqlType(TypeKind.CHAR, 3, 0),
              SqlType.BYTEA,
              SqlType.DATE,
              SqlType.TIMESTAMP,
              SqlType.TIMESTAMPTZ,
              SqlType.INTERVAL)
          .stream()
          .map(type -> FileFixture.column("c_" + type.kind() + type.precision(), type))
          .toList();

  /// With the types that only some formats hold as they are.
  static final List<ColumnDefinition> MORE_COLUMNS =
      Stream.concat(
              COLUMNS.stream(),
              Stream.of(
                      SqlType.TIME,
                      SqlType.UUID,
                      SqlType.JSON,
                      SqlType.arrayOf(SqlType.TEXT),
                      SqlType.arrayOf(SqlType.DATE),
                      SqlType.arrayOf(SqlType.numeric(9, 2)))
                  .map(type -> FileFixture.column("more " + type, type)))
          .toList();

  private static final List<String> PIECES =
      List.of("a", "bc", ",", ";", "\"", "\n", "\r\n", "\r", " ", "\\", "é", "語", "\\.", "NULL");

  private RandomTable() {}

  /// Stretches of distinct values, of few values, of runs and of NULLs follow each other.
  static List<List<Object>> rows(int count, long seed) {
    return rows(COLUMNS, count, seed);
  }

  static List<List<Object>> rows(List<ColumnDefinition> columns, int count, long seed) {
    Random random = new Random(seed);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      List<Object> values = new ArrayList<>();
      int stretch = row / 2048 % 5;
      for (ColumnDefinition column : columns) {
        long valueSeed =
            stretch == 1 ? random.nextInt(40) : stretch == 2 ? row / 37 : random.nextLong();
        boolean isNull = stretch == 3 || stretch != 2 && random.nextInt(7) == 0;
        values.add(isNull ? null : value(column.type(), new SplittableRandom(valueSeed)));
      }
      rows.add(values);
    }
    return rows;
  }

  static String text(SplittableRandom random) {
    return random
        .ints(random.nextInt(6), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  static ByteBuffer array(SqlType type, List<Object> elements) {
    VectorBuilder builder = VectorBuilder.of(type.elementType(), Allocator.HEAP, elements.size());
    elements.forEach(builder::appendValue);
    ByteBuilder bytes = new ByteBuilder(Allocator.HEAP, 16);
    ArrayCodec.of(type).write(builder.build(), 0, elements.size(), bytes);
    return ByteBuffer.wrap(bytes.cut(0));
  }

  static Object value(SqlType type, SplittableRandom random) {
    return switch (type.kind()) {
      case ARRAY ->
          array(
              type,
              random
                  .ints(random.nextInt(4), 0, 5)
                  .mapToObj(i -> i == 0 ? null : value(type.elementType(), random))
                  .toList());
      case ELEMENT, OID, NAME, LETTER, REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE, RECORD ->
          throw new AssertionError(type);
      case UUID -> Uuids.box(new UUID(random.nextLong(), random.nextLong()));
      case JSON -> "{\"a\" : [" + random.nextInt() + "]}";
      case JSONB -> TextForm.of(type).parse("[" + random.nextInt() + "]");
      case TIME -> random.nextLong(Interval.MICROS_PER_DAY);
      case BOOLEAN -> random.nextBoolean();
      case SMALLINT -> (long) (short) random.nextInt();
      case INTEGER -> (long) random.nextInt();
      case BIGINT -> random.nextLong() >> random.nextInt(64);
      case NUMERIC ->
          new BigDecimal(
              BigInteger.valueOf(random.nextLong())
                  .multiply(BigInteger.valueOf(random.nextLong() >> random.nextInt(64)))
                  .remainder(BigInteger.TEN.pow(type.precision())),
              type.scale());
      case REAL -> (double) (float) floating(random);
      case DOUBLE -> floating(random);
      case TEXT, VARCHAR, UNKNOWN -> text(random);
      case CHAR -> "xyz".substring(random.nextInt(4));
      case BYTEA -> {
        byte[] bytes = new byte[random.nextInt(5)];
        random.nextBytes(bytes);
        yield ByteBuffer.wrap(bytes);
      }
      case DATE -> random.nextLong(-100_000, 100_000);
      case TIMESTAMP, TIMESTAMPTZ -> random.nextLong() >> 11;
      case INTERVAL ->
          new Interval(
              random.nextInt(-50, 50), random.nextInt(-50, 50), random.nextLong(1 << 30) * 1000);
    };
  }

  private static double floating(SplittableRandom random) {
    return switch (random.nextInt(200)) {
      case 0 -> Double.NaN;
      case 1 -> Double.NEGATIVE_INFINITY;
      default -> random.nextGaussian() * 1000;
    };
  }
}
