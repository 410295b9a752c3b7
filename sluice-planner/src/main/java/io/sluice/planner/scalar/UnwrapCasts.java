package io.sluice.planner.scalar;

import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import java.math.BigDecimal;
import java.math.RoundingMode;

/// Takes exact casts off the operands of comparisons, so that scans and joins see bare columns.
///
///     day::timestamp < '2020-01-01 12:00'  =>  day <= '2020-01-01'
///     n::numeric > 2.5                     =>  n > 2
public final class UnwrapCasts {
  private UnwrapCasts() {}

  static Expr apply(Expr.Compare compare) {
    Expr left = withoutWidening(compare.left());
    Expr.Compare plain =
        new Expr.Compare(compare.operator(), left, withoutWidening(compare.right()));
    if (!(left instanceof Expr.Cast(var input, var target, _, _))
        || !(plain.right() instanceof Expr.Literal(_, var bound))) {
      return plain;
    }
    if (input.type().kind() == TypeKind.DATE
        && target.kind() == TypeKind.TIMESTAMP
        && bound instanceof Long micros) {
      return withFloor(
          plain,
          input,
          new Expr.Literal(SqlType.DATE, Dates.toDate(micros)),
          micros % Interval.MICROS_PER_DAY == 0 || !Dates.isFiniteTimestamp(micros));
    }
    if (input.type().kind().isInteger()
        && holds(target, digits(input.type().kind()), 0)
        && bound instanceof BigDecimal number) {
      BigDecimal floor = number.setScale(0, RoundingMode.FLOOR);
      if (floor.precision() <= Numerics.MAX_NARROW_PRECISION) {
        Expr whole = new Expr.Literal(SqlType.BIGINT, floor.longValueExact());
        return withFloor(plain, input, whole, floor.compareTo(number) == 0);
      }
    }
    return plain;
  }

  /// Whether the cast cannot fail for a value in ordinary use.
  public static boolean alwaysFits(Expr.Cast cast) {
    SqlType from = cast.input().type();
    SqlType to = cast.type();
    return !cast.equals(withoutWidening(cast))
        || to.kind() == TypeKind.TEXT
        || from.kind().isInteger() && holds(to, digits(from.kind()), 0)
        || (from.kind().isInteger() || from.kind() == TypeKind.NUMERIC || from.kind().isFloat())
            && to.kind() == TypeKind.DOUBLE
        || from.kind() == TypeKind.DATE && isTimestamp(to);
  }

  /// Drops a cast that neither changes a value nor leaves the family of types that compare.
  static Expr withoutWidening(Expr expr) {
    if (!(expr instanceof Expr.Cast(var input, var to, _, _))) {
      return expr;
    }
    SqlType from = input.type();
    boolean widens =
        from.kind().isInteger() && to.kind().isInteger() && digits(from.kind()) <= digits(to.kind())
            || from.kind().isString() && to.kind() == TypeKind.TEXT && !from.hasSuffix()
            || from.isFixedNumeric() && holds(to, from.precision() - from.scale(), from.scale());
    return widens ? withoutWidening(input) : expr;
  }

  /// Compares with the greatest value of the narrow type that does not exceed the bound.
  private static Expr withFloor(Expr.Compare original, Expr narrow, Expr floor, boolean isExact) {
    if (isExact) {
      return new Expr.Compare(original.operator(), narrow, floor);
    }
    return switch (original.operator()) {
      case LESS, LESS_OR_EQUAL -> new Expr.Compare(Comparison.LESS_OR_EQUAL, narrow, floor);
      case GREATER, GREATER_OR_EQUAL -> new Expr.Compare(Comparison.GREATER, narrow, floor);
      case EQUAL, NOT_EQUAL, DISTINCT, NOT_DISTINCT -> original;
    };
  }

  private static boolean holds(SqlType type, int integerDigits, int scale) {
    return type.isVariableNumeric()
        || type.isFixedNumeric()
            && type.scale() >= scale
            && type.precision() - type.scale() >= integerDigits;
  }

  private static boolean isTimestamp(SqlType type) {
    return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ;
  }

  private static int digits(TypeKind integer) {
    return switch (integer) {
      case SMALLINT -> 5;
      case INTEGER -> 10;
      default -> 19;
    };
  }
}
