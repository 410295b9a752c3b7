package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/// The binary form of `numeric`: a count of digits in base 10,000, the power of the first, a sign,
/// the decimal scale, and the digits.
final class BinaryNumerics {
  private static final int DECIMALS_PER_DIGIT = 4;
  private static final int BASE = 10_000;
  private static final int NEGATIVE = 0x4000;

  /// More than any value that fits has, once the zeros at both ends are left out.
  private static final int MAX_DIGITS = 64;

  private BinaryNumerics() {}

  static void write(BigDecimal value, ByteBuilder out) {
    int scale = Math.max(value.scale(), 0);
    int fractionDigits = Math.ceilDiv(scale, DECIMALS_PER_DIGIT);
    String decimals =
        value
            .abs()
            .movePointRight(fractionDigits * DECIMALS_PER_DIGIT)
            .toBigIntegerExact()
            .toString();
    int[] digits =
        new int[value.signum() == 0 ? 0 : Math.ceilDiv(decimals.length(), DECIMALS_PER_DIGIT)];
    for (int i = 0; i < digits.length; i++) {
      int end = decimals.length() - (digits.length - 1 - i) * DECIMALS_PER_DIGIT;
      digits[i] = Integer.parseInt(decimals, Math.max(end - DECIMALS_PER_DIGIT, 0), end, 10);
    }
    int count = digits.length;
    while (count > 0 && digits[count - 1] == 0) {
      count--;
    }
    Replies.appendShort(out, count);
    Replies.appendShort(out, count == 0 ? 0 : digits.length - fractionDigits - 1);
    Replies.appendShort(out, value.signum() < 0 ? NEGATIVE : 0);
    Replies.appendShort(out, scale);
    for (int i = 0; i < count; i++) {
      Replies.appendShort(out, digits[i]);
    }
  }

  static BigDecimal read(ByteBuffer in) {
    int count = in.getChar();
    int weight = in.getShort();
    int sign = in.getChar();
    int scale = in.getChar();
    if (sign == 0xC000 || sign == 0xD000 || sign == 0xF000) {
      throw SluiceException.unsupported("a numeric that is NaN or infinite");
    }
    if (sign != 0 && sign != NEGATIVE || scale > Numerics.MAX_SCALE) {
      throw BinaryForm.malformed(SqlType.NUMERIC);
    }
    BigDecimal sum = BigDecimal.ZERO;
    for (int i = 0; i < count; i++) {
      int digit = in.getChar();
      if (digit >= BASE) {
        throw BinaryForm.malformed(SqlType.NUMERIC);
      }
      int power = (weight - i) * DECIMALS_PER_DIGIT;
      // Digits that the scale hides are dropped.
      if (digit != 0 && power + DECIMALS_PER_DIGIT > -scale) {
        if (power > MAX_DIGITS || sum.precision() > MAX_DIGITS) {
          throw Numerics.overflow(SqlType.NUMERIC);
        }
        sum = sum.add(BigDecimal.valueOf(digit, -power));
      }
    }
    BigDecimal magnitude = sum.setScale(scale, RoundingMode.DOWN);
    return Numerics.fit(sign == NEGATIVE ? magnitude.negate() : magnitude, SqlType.NUMERIC);
  }
}
