package io.sluice.files.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.airlift.compress.v3.snappy.SnappyJavaDecompressor;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PageCodingTest {
  @Test
  void snappyAgreesWithAnotherImplementation() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      byte[] page = page(random, round % 30 == 0 ? 200_000 : random.nextInt(3000));
      ByteBuilder plain = new ByteBuilder(Allocator.HEAP, page.length);
      plain.append(page, 0, page.length);
      ByteBuilder own = new ByteBuilder(Allocator.HEAP, 16);
      new SnappyEncoder().compress(plain, own);
      byte[] back = new byte[page.length];
      new SnappyJavaDecompressor().decompress(own.bytes(), 0, own.length(), back, 0, back.length);
      assertThat(Arrays.mismatch(back, page)).isEqualTo(-1);

      byte[] theirs = new byte[2 * page.length + 64];
      int length =
          new SnappyJavaCompressor().compress(page, 0, page.length, theirs, 0, theirs.length);
      Arrays.fill(back, (byte) 0);
      assertThat(SnappyDecoder.decompress(theirs, 0, length, back, back.length))
          .isEqualTo(page.length);
      assertThat(Arrays.mismatch(back, page)).isEqualTo(-1);
    }
  }

  /// The example in the format's description of its encodings.
  @Test
  void readsLevelsThatArePackedFromTheHighBitOn() {
    byte[] packed = Arrays.copyOf(new byte[] {0b00000101, 0b00111001, 0b01110111}, 32);
    int[] levels = new int[8];
    Levels.ofPageV1(
            org.apache.parquet.format.Encoding.BIT_PACKED,
            new ByteCursor(packed, 0, 3),
            7,
            8,
            Allocator.HEAP)
        .read(levels, 0, 8);
    assertThat(levels).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  /// Literals and copies of every length and distance.
  private static byte[] page(Random random, int length) {
    byte[] page = new byte[length];
    int longest = 2 << random.nextInt(8);
    for (int next = 0; next < length; ) {
      int distance =
          next == 0 || random.nextBoolean()
              ? 0
              : 1 + random.nextInt(Math.min(next, 1 << random.nextInt(18)));
      for (int end = Math.min(length, next + 1 + random.nextInt(longest)); next < end; next++) {
        page[next] = distance == 0 ? (byte) random.nextInt() : page[next - distance];
      }
    }
    return page;
  }
}
