package io.sluice.data.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NumericsTest {
  @Test
  void halvesHoldAny38Digits() {
    Random random = new Random(3);
    for (int i = 0; i < 1000; i++) {
      BigInteger magnitude = new BigInteger(random.nextInt(127), random);
      BigInteger unscaled = i % 2 == 0 ? magnitude : magnitude.negate();
      assertThat(Numerics.toBigDecimal(unscaled.longValue(), Numerics.highHalf(unscaled), 3))
          .isEqualTo(new BigDecimal(unscaled, 3));
    }
  }

  @Test
  void countsDigitsAroundEachPowerOfTen() {
    for (int digits = 1; digits <= 18; digits++) {
      assertThat(Numerics.digitCount(Numerics.powerOfTen(digits) - 1)).isEqualTo(digits);
      assertThat(Numerics.digitCount(Numerics.powerOfTen(digits))).isEqualTo(digits + 1);
    }
    assertThat(Numerics.digitCount(0)).isEqualTo(1);
    assertThat(Numerics.digitCount(Long.MAX_VALUE)).isEqualTo(19);
  }

  @Test
  void extremeExponentsAreSettledWithoutExpandingThem() {
    SqlType type = SqlType.numeric(5, 2);
    assertThat(Numerics.fit(new BigDecimal("1e-999999999"), type)).isEqualTo("0.00");
    assertThat(Numerics.fit(new BigDecimal("0e999999999"), type)).isEqualTo("0.00");
    assertThatThrownBy(() -> Numerics.fit(new BigDecimal("1e999999999"), type))
        .hasMessageContaining("overflow");
    assertThatThrownBy(() -> Numerics.fit(new BigDecimal("1e-999999999"), SqlType.NUMERIC))
        .hasMessageContaining("overflow");
  }
}
