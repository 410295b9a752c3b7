package io.sluice.planner.tree;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// An equality whose operands lie on two sides of some line, such as the inputs of a join.
public record Equality(Expr near, Expr far, boolean nullsEqual) {

  /// Null unless one operand reads only near columns, the other only far ones, and each reads some.
  public static @Nullable Equality across(Expr term, Predicate<Column> isNear) {
    if (!(term instanceof Expr.Compare(var operator, var left, var right))
        || operator != Comparison.EQUAL && operator != Comparison.NOT_DISTINCT
        || Exprs.isVolatile(term)) {
      return null;
    }
    boolean nullsEqual = operator == Comparison.NOT_DISTINCT;
    if (readsOnly(left, isNear) && readsOnly(right, isNear.negate())) {
      return new Equality(left, right, nullsEqual);
    }
    return readsOnly(right, isNear) && readsOnly(left, isNear.negate())
        ? new Equality(right, left, nullsEqual)
        : null;
  }

  public static Expr of(Plan.JoinKey key) {
    return new Equality(key.left().ref(), key.right().ref(), key.nullsEqual()).toExpr();
  }

  /// Whether columns of the two types can be the two sides of a join key.
  public static boolean areHeldAlike(SqlType a, SqlType b) {
    return a.equals(b)
        || a.kind().isInteger() && b.kind().isInteger()
        || a.kind().isString() && b.kind().isString();
  }

  /// Whether the type has equality, and no expression can tell two equal values apart as it can 1.0
  /// from 1.00, 0 from -0, or a day from 24 hours.
  public static boolean isIdentity(SqlType type) {
    SqlType element = type.element();
    return element != null
        ? isIdentity(element)
        : !type.isVariableNumeric()
            && !type.kind().isFloat()
            && type.kind() != TypeKind.INTERVAL
            && type.kind() != TypeKind.JSON
            && type.kind() != TypeKind.JSONB
            && (type.kind() != TypeKind.CHAR || type.precision() > 0);
  }

  /// Whether the condition gives one answer for all rows whose columns are equal.
  public static boolean respectsEquality(Expr condition) {
    return !Exprs.anyMatch(
        condition,
        part ->
            (part instanceof Expr.Call || part instanceof Expr.Cast)
                && !Exprs.columns(part).stream().allMatch(column -> isIdentity(column.type())));
  }

  public Expr toExpr() {
    return new Expr.Compare(nullsEqual ? Comparison.NOT_DISTINCT : Comparison.EQUAL, near, far);
  }

  private static boolean readsOnly(Expr expr, Predicate<Column> isAllowed) {
    Set<Column> columns = Exprs.columns(expr);
    return !columns.isEmpty() && columns.stream().allMatch(isAllowed);
  }
}
