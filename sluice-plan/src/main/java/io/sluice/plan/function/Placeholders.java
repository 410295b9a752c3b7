package io.sluice.plan.function;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The calls that stand for parameters in a statement that is bound without their values. To the
/// binder and the planner they are stable functions. They are replaced before a plan runs.
public final class Placeholders {
  private static final FunctionId SLOT = new FunctionId("parameter", List.of());
  private static final FunctionId UNTYPED = new FunctionId("untyped parameter", List.of());

  private Placeholders() {}

  /// A literal of that type, which is not NULL.
  public static Expr of(int slot, SqlType type) {
    return new Expr.Call(
        SLOT,
        List.of(new Expr.Literal(SqlType.INTEGER, (long) slot)),
        type,
        Volatility.STABLE,
        Position.NONE);
  }

  /// Text that takes its type from where it stands, as a quoted literal does.
  public static Expr untyped(Expr text) {
    return new Expr.Call(UNTYPED, List.of(text), SqlType.UNKNOWN, Volatility.STABLE, Position.NONE);
  }

  /// Null unless the expression is [#untyped].
  public static @Nullable Expr textOf(Expr expr) {
    return expr instanceof Expr.Call call && call.function().equals(UNTYPED)
        ? call.arguments().getFirst()
        : null;
  }

  public static boolean isPlaceholder(Expr expr) {
    return expr instanceof Expr.Call call && call.function().equals(SLOT);
  }

  public static boolean occurIn(Expr expr) {
    return Exprs.anyMatch(expr, Placeholders::isPlaceholder);
  }

  /// Whether it will be a literal when the plan runs.
  public static boolean isOrWillBeLiteral(Expr expr) {
    return expr instanceof Expr.Literal || isPlaceholder(expr);
  }

  /// @param values by slot
  public static Expr fill(Expr expr, List<Expr.Literal> values) {
    return isPlaceholder(expr)
            && ((Expr.Call) expr).arguments().getFirst() instanceof Expr.Literal(_, Long slot)
        ? values.get(slot.intValue())
        : Exprs.mapChildren(expr, child -> fill(child, values));
  }
}
