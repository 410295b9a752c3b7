package io.sluice.exec.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalTest {
  @Test
  void quotientsAreBigDecimalsAtPostgresScale() {
    Random random = new Random(1);
    for (int round = 0; round < 100_000; round++) {
      BigDecimal divisor = number(random);
      BigDecimal dividend = random.nextInt(4) == 0 ? nearMultiple(divisor, random) : number(random);
      if (divisor.signum() == 0 || dividend.precision() > 38) {
        continue;
      }
      int weight =
          weight(dividend) - weight(divisor) - (leading(dividend) <= leading(divisor) ? 1 : 0);
      int scale = Math.max(16 - 4 * weight, Math.max(dividend.scale(), divisor.scale()));
      BigDecimal expected = dividend.divide(divisor, scale, RoundingMode.HALF_UP);
      if (expected.precision() <= 38 && scale <= 38) {
        Decimal quotient = register(dividend);
        quotient.divide(register(divisor));
        assertThat(quotient.toBigDecimal()).as("%s / %s", dividend, divisor).isEqualTo(expected);
      }
    }
  }

  private static BigDecimal number(Random random) {
    BigInteger digits =
        switch (random.nextInt(4)) {
          case 0 ->
              BigInteger.TEN.pow(random.nextInt(38)).add(BigInteger.valueOf(random.nextInt(-1, 2)));
          case 1 ->
              BigInteger.TWO
                  .pow(random.nextInt(127))
                  .add(BigInteger.valueOf(random.nextInt(-1, 2)));
          default -> new BigInteger(random.nextInt(127), random);
        };
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(21));
  }

  /// An estimate is most easily wrong where the remainder is nearly none.
  private static BigDecimal nearMultiple(BigDecimal divisor, Random random) {
    return divisor
        .multiply(BigDecimal.valueOf(random.nextLong(1L << 1 + random.nextInt(50))))
        .add(BigDecimal.valueOf(random.nextInt(-1, 2), divisor.scale()));
  }

  private static int weight(BigDecimal value) {
    return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, 4);
  }

  private static long leading(BigDecimal value) {
    return value.abs().movePointLeft(4 * weight(value)).longValue();
  }

  private static Decimal register(BigDecimal value) {
    Decimal register = new Decimal();
    register.set(value);
    return register;
  }
}
