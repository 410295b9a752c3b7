package io.sluice.data.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextInternerTest {
  @Test
  void numbersTextsOfEveryLengthInTheOrderTheyCome() {
    Random random = new Random(1);
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      // Most differ in one byte only, anywhere. The longest come last.
      char[] letters = "x".repeat(random.nextInt(2 + i / 100)).toCharArray();
      if (letters.length > 0) {
        letters[random.nextInt(letters.length)] = 'y';
      }
      texts.add(new String(letters));
    }
    TextVector rows = vectorOf(texts);
    TextInterner interner = new TextInterner(texts.size(), Integer.MAX_VALUE, Allocator.HEAP);
    Map<String, Integer> numbers = new LinkedHashMap<>();
    for (int row = 0; row < texts.size(); row++) {
      numbers.putIfAbsent(texts.get(row), numbers.size());
      assertThat(interner.intern(rows, row)).isEqualTo(numbers.get(texts.get(row)));
    }
    TextVector kept = new TextVector(interner.toDictionary(interner.count()), null, null);
    assertThat(IntStream.range(0, interner.count()).mapToObj(kept::getString).toList())
        .isEqualTo(List.copyOf(numbers.keySet()));
  }

  @Test
  void aFullOneStillKnowsItsValues() {
    TextVector rows = vectorOf(List.of("ab", "too long", "c", "d", "ab"));
    TextInterner interner = new TextInterner(2, 5, Allocator.HEAP);
    assertThat(IntStream.range(0, 5).map(row -> interner.intern(rows, row)).toArray())
        .containsExactly(0, TextInterner.FULL, 1, TextInterner.FULL, 0);
  }

  @Test
  void textsDifferInAnyOfTheirBytesAndInNoOther() {
    for (int length = 0; length < 80; length++) {
      for (int spare : new int[] {1, 70}) {
        for (int changed = 0; changed <= length; changed++) {
          byte[] left = new byte[3 + length + spare];
          byte[] right = new byte[length + spare];
          right[changed] = 1;
          for (int usual : new int[] {0, 20, length, 500}) {
            assertThat(ShortTexts.differ(left, 3, right, 0, length, usual))
                .isEqualTo(changed < length);
          }
        }
      }
    }
  }

  private static TextVector vectorOf(List<String> texts) {
    VectorBuilder builder = VectorBuilder.of(SqlType.TEXT, Allocator.HEAP, texts.size());
    texts.forEach(builder::appendValue);
    return (TextVector) builder.build();
  }
}
