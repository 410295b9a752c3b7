package io.sluice.engine.directory;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.TypeKind;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.function.Volatility;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EntryFormatTest {
  @Test
  void everyConstantHasACode() {
    assertThat(DefinitionFormat.TYPES).containsExactlyInAnyOrder(TypeKind.values());
    assertThat(DefinitionFormat.INDEXES).containsExactlyInAnyOrder(Index.Kind.values());
    assertThat(DefinitionFormat.IDENTITIES)
        .containsExactlyInAnyOrder(ColumnDefinition.Identity.values());
    assertThat(DefinitionFormat.VOLATILITIES).containsExactlyInAnyOrder(Volatility.values());
    // A Java function is in no version of the catalog.
    assertThat(DefinitionFormat.FORMS)
        .containsExactlyInAnyOrderElementsOf(
            EnumSet.complementOf(EnumSet.of(FunctionDefinition.Form.JAVA)));
  }

  @Test
  void valuesComeBackAsTheyWere() {
    Random random = new Random(3);
    for (int round = 0; round < 500; round++) {
      long number = random.nextLong() >> random.nextInt(64);
      BitSet bits = new BitSet();
      int longestRun = 1 << random.nextInt(1, 10);
      for (int left = random.nextInt(40), end = 0; left > 0; left--) {
        int start = end + random.nextInt(longestRun);
        end = start + random.nextInt(longestRun);
        bits.set(start, end);
      }
      Decoder in = new Decoder(new Encoder().number(number).bits(bits).text("東京 😀").toBytes());
      assertThat(in.number()).isEqualTo(number);
      assertThat(in.bits()).isEqualTo(bits);
      assertThat(in.text()).isEqualTo("東京 😀");
    }
  }
}
