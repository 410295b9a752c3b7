package io.sluice.storage.key;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyBlockTest {
  /// The fewer the distinct tags, the further they are from being spread evenly.
  @ParameterizedTest
  @CsvSource({"0, 1", "1, 1", "5000, 1", "5000, 7", "5000, 300", "5000, 1000000"})
  void sortsAndFindsEntriesHoweverTheyAreSpread(int count, int distinct) {
    Random random = new Random(distinct);
    long[] entries =
        IntStream.range(0, count)
            .mapToLong(row -> KeyBlock.entry(KeyBlock.tagOfHash(random.nextInt(distinct)), row))
            .toArray();
    long[] sorted =
        Arrays.copyOf(EvenSort.sorted(entries, count, 0, Long.MAX_VALUE, Allocator.HEAP), count);
    assertThat(sorted).isEqualTo(LongStream.of(entries).sorted().toArray());
    KeyBlock block = new KeyBlock(MemorySegment.ofArray(sorted));
    LongStream present = LongStream.of(entries).limit(100).map(KeyBlock::tagOf);
    LongStream.concat(present, LongStream.of(1, KeyBlock.MAX_TAG))
        .flatMap(tag -> LongStream.of(tag - 1, tag, tag + 1))
        .forEach(
            tag ->
                assertThat(block.firstFrom(tag))
                    .isEqualTo(
                        LongStream.of(sorted)
                            .filter(entry -> KeyBlock.tagOf(entry) < tag)
                            .count()));
  }
}
