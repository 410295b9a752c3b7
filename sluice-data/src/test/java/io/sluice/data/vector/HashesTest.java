package io.sluice.data.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class HashesTest {
  @Test
  void longsHashAsSplitMix64Does() {
    for (long seed = -3; seed < 3; seed++) {
      assertThat(Hashes.ofLong(seed)).isEqualTo(new SplittableRandom(seed).nextLong());
    }
  }

  @Test
  void equalNumbersHashAlikeInEveryForm() {
    for (String text : List.of("0", "-7", "1200", "1.5", "-0.25", "123456789012345678901.5")) {
      BigDecimal value = new BigDecimal(text);
      long expected = hash(SqlType.NUMERIC, value);
      assertThat(hash(SqlType.NUMERIC, value.setScale(12))).isEqualTo(expected);
      assertThat(hash(SqlType.numeric(38, 2), value)).isEqualTo(expected);
      assertThat(hash(SqlType.numeric(38, 17), value)).isEqualTo(expected);
    }
    assertThat(hash(SqlType.INTEGER, 1200L))
        .isEqualTo(hash(SqlType.NUMERIC, new BigDecimal("1200.0")));
    assertThat(hash(SqlType.numeric(5, 1), new BigDecimal("1.5")))
        .isNotEqualTo(hash(SqlType.INTEGER, 15L));
  }

  @Test
  void equalFloatsAndIntervalsHashAlike() {
    assertThat(hash(SqlType.DOUBLE, -0.0)).isEqualTo(hash(SqlType.REAL, 0.0));
    assertThat(hash(SqlType.DOUBLE, Double.longBitsToDouble(-1)))
        .isEqualTo(hash(SqlType.DOUBLE, Double.NaN));
    assertThat(hash(SqlType.INTERVAL, new Interval(1, 0, 0)))
        .isEqualTo(hash(SqlType.INTERVAL, new Interval(0, 31, -Interval.MICROS_PER_DAY)));
  }

  @Test
  void textHashesTheSameWhereverItLies() {
    byte[] buffer = new byte[64];
    new Random(5).nextBytes(buffer);
    Set<Long> hashes = new HashSet<>();
    for (int length = 0; length < 40; length++) {
      long hash = Hashes.ofBytes(buffer, 3, 3 + length);
      assertThat(Hashes.ofBytes(Arrays.copyOfRange(buffer, 3, 3 + length), 0, length))
          .isEqualTo(hash);
      hashes.add(hash);
    }
    assertThat(hashes).hasSize(40);
  }

  @Test
  void consecutiveKeysSpreadEvenlyOverNodes() {
    ShardMap map = ShardMap.onePerNode(3);
    int[] counts = new int[3];
    for (long key = 0; key < 30_000; key++) {
      counts[map.nodeOf(Hashes.ofLong(key))]++;
    }
    assertThat(Arrays.stream(counts)).allMatch(count -> Math.abs(count - 10_000) < 400);
  }

  private static long hash(SqlType type, Object value) {
    return Hashes.ofColumn(type, Values.repeat(type, value, 1), 1, Allocator.HEAP)[0];
  }
}
