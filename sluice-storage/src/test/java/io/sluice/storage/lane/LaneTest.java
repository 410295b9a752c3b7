package io.sluice.storage.lane;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Hashes;
import io.sluice.storage.memory.BlockSpace;
import io.sluice.storage.memory.NativePool;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LaneTest {
  private final NativePool pool = new NativePool(MemoryAccount.root(Long.MAX_VALUE));
  private final BlockSpace space = new BlockSpace(pool, 1 << 16);
  private final LaneWriter writer = new LaneWriter(Allocator.HEAP);
  private final LaneReader reader = new LaneReader(Allocator.HEAP);
  private final RangeMatcher matcher = new RangeMatcher(Allocator.HEAP);
  private final Selection selection = new Selection(Allocator.HEAP);
  private final Random random = new Random(1);

  @AfterEach
  void close() {
    pool.close();
  }

  @Test
  void everyWidthIsPackedFilteredAndRead() {
    for (int bits = 1; bits <= 64; bits++) {
      for (int rowCount : new int[] {2048, 2047, 1025, 65, 31, 3}) {
        long base = bits % 2 == 0 ? Long.MIN_VALUE : Long.MAX_VALUE - (-1L >>> -bits);
        int shift = 64 - bits;
        long[] values = random.longs(rowCount).map(value -> base + (value >>> shift)).toArray();
        Lane lane = check(values);
        if (rowCount == 2048) {
          assertThat(((PackedLane) lane).bits()).isBetween(bits, 2 * bits - 1);
        }
      }
    }
  }

  @Test
  void regularValuesTakeLittleRoom() {
    assertThat(check(rows(_ -> -5))).isInstanceOf(Lane.Constant.class);
    assertThat(check(rows(row -> 9 - 3 * row))).isInstanceOf(Lane.Sequence.class);
    assertThat(space.usedBytes()).isZero();
    assertThat(check(rows(row -> Hashes.ofLong(row / 100)))).isInstanceOf(Lane.Runs.class);
  }

  @Test
  void nearSequencesKeepTheirValuesAndBounds() {
    check(rows(row -> Long.MAX_VALUE - 100 + row));
    check(rows(row -> Long.MIN_VALUE + 100 - row));
    check(rows(row -> row << 62));
    check(rows(row -> row == 1000 ? 0 : row));
  }

  @Test
  void packedBytesCanBeReadFromAnotherPlace() {
    long[] values = random.longs(2048, 0, 60_000).toArray();
    PackedLane lane = (PackedLane) writer.write(values, 2048, space);
    MemorySegment moved = space.allocate(lane.data().byteSize()).copyFrom(lane.data());
    lane.data().fill((byte) 0);
    long[] read = new long[2048];
    new PackedLane(moved, lane.bits(), lane.base(), lane.min(), lane.max()).unpack(2048, read);
    assertThat(read).isEqualTo(values);
  }

  private static long[] rows(LongUnaryOperator value) {
    return LongStream.range(0, 2048).map(value).toArray();
  }

  /// Reads random slices under two random ranges, which may be narrow, wide or empty.
  private Lane check(long[] values) {
    int count = values.length;
    long[] sorted = Arrays.stream(values).sorted().toArray();
    Lane lane = writer.write(values, count, space);
    assertThat(List.of(lane.min(), lane.max())).containsExactly(sorted[0], sorted[count - 1]);
    for (int round = 0; round < 30; round++) {
      int from = random.nextBoolean() ? 0 : random.nextInt(count);
      int to = random.nextBoolean() ? count : 1 + random.nextInt(from, count);
      long min = sorted[random.nextInt(count) >> random.nextInt(8)];
      long max = sorted[count - 1 - (random.nextInt(count) >> random.nextInt(8))];
      long innerMin = round % 5 == 0 ? max : min;
      selection.setRange(count, from, to);
      matcher.start(count, from, to);
      boolean anyLeft =
          matcher.retain(lane, innerMin, Long.MAX_VALUE) & matcher.retain(lane, min, max);
      matcher.finish(selection);
      long[] expected =
          Arrays.stream(values, from, to)
              .filter(v -> v >= innerMin && v >= min && v <= max)
              .toArray();
      assertThat(anyLeft).isEqualTo(expected.length > 0);
      assertThat(Arrays.copyOf(reader.read(lane, selection), selection.count()))
          .isEqualTo(expected);
    }
    return lane;
  }
}
