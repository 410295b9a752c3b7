package io.sluice.data.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VectorTest {
  private final Random random = new Random(4);
  private final List<SqlType> types =
      List.of(
          SqlType.BOOLEAN,
          SqlType.BIGINT,
          SqlType.DOUBLE,
          SqlType.numeric(12, 2),
          SqlType.numeric(38, 2),
          SqlType.NUMERIC,
          SqlType.INTERVAL,
          SqlType.TEXT,
          SqlType.BYTEA);

  @Test
  void buildingGatheringAndCopyingKeepEveryValue() {
    MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);
    for (SqlType type : types) {
      try (Lease lease = memory.newLease()) {
        VectorBuilder all = VectorBuilder.of(type, lease, 1);
        for (int round = 0; round < 3; round++) {
          all.clear();
          List<Object> expected = new ArrayList<>();
          for (int piece = 0; piece < 20; piece++) {
            appendPiece(type, all, expected, lease);
          }
          assertHolds(type, all.build(), expected);
          assertHolds(
              type, all.build().copy(5, 20, lease), new ArrayList<>(expected.subList(5, 25)));
        }
      }
    }
    assertThat(memory.usedBytes()).isZero();
  }

  @Test
  void aWideNumericStaysInOneLaneWhileItsValuesFit() {
    VectorBuilder builder = VectorBuilder.of(SqlType.numeric(38, 0), Allocator.HEAP, 1);
    builder.appendValue(BigDecimal.valueOf(Long.MIN_VALUE));
    assertThat(builder.build()).isInstanceOf(LongVector.class);
    builder.appendValue(new BigDecimal("9223372036854775808"));
    assertThat(builder.build()).isInstanceOf(WideVector.class);
  }

  @Test
  void repeatsValuesAndNulls() {
    for (SqlType type : types) {
      for (Object value : Arrays.asList(randomValue(type, true), null)) {
        assertHolds(type, Values.repeat(type, value, 3), Collections.nCopies(3, value));
      }
    }
  }

  private void appendPiece(SqlType type, VectorBuilder all, List<Object> expected, Lease lease) {
    boolean hasNulls = random.nextBoolean();
    boolean isWide = random.nextInt(4) == 0;
    VectorBuilder piece = VectorBuilder.of(type, lease, 2);
    List<Object> values = new ArrayList<>();
    for (int row = 0; row < 10; row++) {
      values.add(hasNulls && random.nextInt(3) == 0 ? null : randomValue(type, isWide));
      piece.appendValue(values.getLast());
    }
    if (random.nextBoolean()) {
      all.append(piece.build(), 3, 6);
      expected.addAll(values.subList(3, 9));
    } else {
      int[] positions = random.ints(15, 0, 10).toArray();
      all.append(piece.build().gather(positions, 15, lease), 2, 13);
      Arrays.stream(positions).skip(2).forEach(position -> expected.add(values.get(position)));
    }
  }

  private static void assertHolds(SqlType type, Vector vector, List<Object> expected) {
    for (int row = 0; row < expected.size(); row++) {
      assertThat(Values.get(type, vector, row)).isEqualTo(expected.get(row));
      if (vector instanceof LongVector lane && !lane.isNull(row)) {
        assertThat(lane.values()[row]).isBetween(lane.min(), lane.max());
      }
    }
  }

  private Object randomValue(SqlType type, boolean isWide) {
    String text = "é".repeat(random.nextInt(20)) + random.nextInt(10);
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case DOUBLE -> random.nextGaussian();
      case NUMERIC -> {
        BigInteger unscaled = BigInteger.valueOf(random.nextInt());
        yield new BigDecimal(
            isWide && type.lanes() > 1 ? unscaled.shiftLeft(80) : unscaled,
            type.isFixedNumeric() ? type.scale() : random.nextInt(9));
      }
      case INTERVAL -> new Interval(random.nextInt(), random.nextInt(), random.nextLong());
      case TEXT -> text;
      case BYTEA -> ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
      default -> random.nextLong();
    };
  }
}
