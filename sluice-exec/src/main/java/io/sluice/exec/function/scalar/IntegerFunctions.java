package io.sluice.exec.function.scalar;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Arithmetic on `smallint`, `integer` and `bigint`.
public final class IntegerFunctions {
  private IntegerFunctions() {}

  static void declare(String name, Overloads f) {
    switch (name) {
      case "+" -> {
        binary(f, arithmetic(LaneArithmetic.ADD));
        unary(f, in -> in.vector(0));
      }
      case "-" -> {
        binary(f, arithmetic(LaneArithmetic.SUBTRACT));
        unary(f, Kernel.unary(IntegerFunctions::negate));
      }
      case "*" -> binary(f, arithmetic(LaneArithmetic.MULTIPLY));
      case "/" -> binary(f, IntegerFunctions::quotients);
      case "%", "mod" -> binary(f, IntegerFunctions::remainders);
      case "abs" -> unary(f, Kernel.unary(value -> value < 0 ? negate(value) : value));
      case "check_limit" -> rowCount(f, "LIMIT", SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE);
      case "check_offset" ->
          rowCount(f, "OFFSET", SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE);
      default -> {}
    }
  }

  /// Raises 22003 unless the integer type holds every value.
  public static LongVector checked(LongVector values, TypeKind kind, int count) {
    long max =
        switch (kind) {
          case SMALLINT -> Short.MAX_VALUE;
          case INTEGER -> Integer.MAX_VALUE;
          default -> Long.MAX_VALUE;
        };
    LongVector bounded = Loops.within(values, -max - 1, max, count);
    if (bounded == null) {
      throw outOfRange(kind);
    }
    return bounded;
  }

  public static SluiceException outOfRange(TypeKind kind) {
    return new SluiceException(
        SqlState.NUMERIC_VALUE_OUT_OF_RANGE, kind.sqlName() + " out of range");
  }

  public static SluiceException divisionByZero() {
    return new SluiceException(SqlState.DIVISION_BY_ZERO, "division by zero");
  }

  /// For a clause whose count is not a constant.
  private static void rowCount(Overloads f, String clause, SqlState state) {
    f.of(TypeKind.BIGINT)
        .returns(
            TypeKind.BIGINT,
            in -> {
              if (Loops.tighten(in.lane(0), in.count()).min() < 0) {
                throw new SluiceException(state, clause + " must not be negative");
              }
              return in.vector(0);
            });
  }

  private static void unary(Overloads f, Kernel kernel) {
    for (TypeKind kind : List.of(TypeKind.SMALLINT, TypeKind.INTEGER, TypeKind.BIGINT)) {
      f.of(kind).returns(kind, inRange(kernel));
    }
  }

  private static void binary(Overloads f, Kernel kernel) {
    for (TypeKind kind : List.of(TypeKind.SMALLINT, TypeKind.INTEGER, TypeKind.BIGINT)) {
      f.of(kind, kind).returns(kind, inRange(kernel));
    }
  }

  private static Kernel inRange(Kernel kernel) {
    return in -> checked((LongVector) kernel.apply(in), in.resultType().kind(), in.count());
  }

  private static Kernel arithmetic(LaneArithmetic operation) {
    return in -> {
      LongVector result = operation.apply(in.lane(0), in.lane(1), in.count(), in.allocator());
      if (result == null) {
        throw outOfRange(TypeKind.BIGINT);
      }
      return result;
    };
  }

  private static Vector quotients(Arguments in) {
    LongVector quotients = quotientsByReciprocal(in);
    return quotients != null ? quotients : Kernel.binary(IntegerFunctions::divide).apply(in);
  }

  private static Vector remainders(Arguments in) {
    LongVector quotients = quotientsByReciprocal(in);
    if (quotients == null) {
      return Kernel.binary((left, right) -> left % nonZero(right)).apply(in);
    }
    long divisor = in.lane(1).min();
    int count = in.count();
    long[] multiples =
        Loops.mapAll(
            LaneArithmetic.MULTIPLY.unchecked(), quotients, divisor, count, in.allocator());
    long[] remainders =
        Loops.mapAll(
            LaneArithmetic.SUBTRACT.unchecked(),
            in.lane(0),
            new LongVector(multiples, null),
            count,
            in.allocator());
    return new LongVector(remainders, quotients.nulls(), 0, divisor - 1);
  }

  /// Divides by a constant with a multiplication, which is exact while the product of dividend and
  /// divisor fits in 64 bits. Null where that does not apply.
  private static @Nullable LongVector quotientsByReciprocal(Arguments in) {
    long divisor = in.lane(1).min();
    if (divisor < 2 || divisor != in.lane(1).max()) {
      return null;
    }
    LongVector dividends = Loops.within(in.lane(0), 0, Long.MAX_VALUE / divisor, in.count());
    if (dividends == null) {
      return null;
    }
    long reciprocal = Long.divideUnsigned(-1, divisor) + 1;
    return new LongVector(
        Loops.mapAll(Math::unsignedMultiplyHigh, dividends, reciprocal, in.count(), in.allocator()),
        in.nulls(),
        dividends.min() / divisor,
        dividends.max() / divisor);
  }

  private static long divide(long left, long right) {
    return right == -1 ? negate(left) : left / nonZero(right);
  }

  private static long nonZero(long divisor) {
    if (divisor == 0) {
      throw divisionByZero();
    }
    return divisor;
  }

  private static long negate(long value) {
    if (value == Long.MIN_VALUE) {
      throw outOfRange(TypeKind.BIGINT);
    }
    return -value;
  }
}
