package io.sluice.plan.function;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.FunctionDefinition;
import java.util.List;

/// The calls that the binder makes for user functions and shared values. No SQL text names one of
/// them.
public final class Intrinsics {
  private static final FunctionId LET = new FunctionId("let", List.of());
  private static final FunctionId VARIABLE = new FunctionId("variable", List.of());
  private static final FunctionId ON_COORDINATOR = new FunctionId("on_coordinator", List.of());

  /// Keeps a Java function apart from built-ins of its name, about which the planner knows more.
  private static final String JAVA_PREFIX = "java.";

  private Intrinsics() {}

  /// Computes the value once for each row, and then the body, which reads it as a [#variable] of
  /// the same number. The body has no subqueries. Both calls are volatile, so no rewrite parts
  /// them.
  public static Expr let(long number, Expr value, Expr body) {
    return new Expr.Call(
        LET,
        List.of(new Expr.Literal(SqlType.BIGINT, number), value, body),
        body.type(),
        Volatility.VOLATILE,
        Position.NONE);
  }

  public static Expr variable(long number, SqlType type) {
    return new Expr.Call(
        VARIABLE,
        List.of(new Expr.Literal(SqlType.BIGINT, number)),
        type,
        Volatility.VOLATILE,
        Position.NONE);
  }

  /// The same value, which no data node may compute.
  public static Expr onCoordinator(Expr value) {
    return isOnCoordinator(value)
        ? value
        : new Expr.Call(
            ON_COORDINATOR, List.of(value), value.type(), Volatility.IMMUTABLE, Position.NONE);
  }

  /// The name by which each node looks a Java function up.
  public static FunctionId javaId(FunctionDefinition function) {
    return new FunctionId(
        JAVA_PREFIX + function.name(),
        function.parameterTypes().stream().map(SqlType::kind).toList());
  }

  public static boolean isLet(Expr expr) {
    return calls(expr, LET);
  }

  public static boolean isVariable(Expr expr) {
    return calls(expr, VARIABLE);
  }

  public static boolean isOnCoordinator(Expr expr) {
    return calls(expr, ON_COORDINATOR);
  }

  public static boolean isJava(Expr expr) {
    return expr instanceof Expr.Call call && call.function().name().startsWith(JAVA_PREFIX);
  }

  /// Whether a data node may compute all of the expression.
  public static boolean isShippable(Expr expr) {
    return !Exprs.anyMatch(expr, Intrinsics::isOnCoordinator);
  }

  private static boolean calls(Expr expr, FunctionId function) {
    return expr instanceof Expr.Call call && call.function().equals(function);
  }
}
