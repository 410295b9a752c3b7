package io.sluice.plan.function;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The calls that the binder makes for user functions, shared values and `ON CONFLICT`. No SQL text
/// names one of them.
public final class Intrinsics {
  private static final FunctionId LET = new FunctionId("let", List.of());
  private static final FunctionId VARIABLE = new FunctionId("variable", List.of());

  /// Followed by what only the coordinator has, as a message names it.
  private static final String ON_COORDINATOR = "on_coordinator.";

  private static final String VIEW = "view ";

  /// Keeps a Java function apart from built-ins of its name, about which the planner knows more.
  private static final String JAVA_PREFIX = "java.";

  private static final String SUPPLIED_PREFIX = Schemas.SYSTEM + ".";

  public static final FunctionId RAISE =
      new FunctionId("raise", List.of(TypeKind.TEXT, TypeKind.TEXT, TypeKind.TEXT));
  public static final FunctionId WINNERS = new FunctionId("winners", List.of(TypeKind.ARRAY));

  private Intrinsics() {}

  /// A condition that fails the statement if a row reaches it.
  public static Expr raise(SluiceException error) {
    List<Expr> arguments =
        Stream.of(error.state().name(), error.report().message(), error.report().hint())
            .<Expr>map(text -> new Expr.Literal(SqlType.TEXT, text))
            .toList();
    return new Expr.Call(RAISE, arguments, SqlType.BOOLEAN, Volatility.STABLE, Position.NONE);
  }

  /// The places of the rows that get all their keys, when each in turn takes all of them or none.
  ///
  /// @param arrays the ascending places of some rows; then, for each unique index, the place of the
  ///   first row with each one's key, or NULL if no other row has it
  public static Expr winners(List<Expr> arrays) {
    return new Expr.Call(
        WINNERS, arrays, arrays.getFirst().type(), Volatility.IMMUTABLE, Position.NONE);
  }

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

  /// The same value, which no data node may compute, since it is part of the function.
  public static Expr onCoordinator(Expr value, FunctionDefinition function) {
    return confined(value, "function " + function.signature(), Volatility.IMMUTABLE);
  }

  /// The rows of a system view, which only the coordinator may put out.
  public static Plan.Values systemView(String name, List<Column> output, List<List<Expr>> rows) {
    List<List<Expr>> marked = new ArrayList<>(rows);
    if (!rows.isEmpty()) {
      // Unlike an immutable mark, a stable one is not folded away.
      marked.set(
          0,
          rows.getFirst().stream()
              .map(cell -> confined(cell, VIEW + name, Volatility.STABLE))
              .toList());
    }
    return new Plan.Values(output, List.copyOf(marked));
  }

  /// The name of a [Computation].
  public static FunctionId suppliedId(String name, List<TypeKind> parameters) {
    return new FunctionId(SUPPLIED_PREFIX + name, parameters);
  }

  /// Keeps the call of a [Computation] that gives a view's column on the coordinator.
  public static Expr ofSystemView(String view, Expr.Call call) {
    return confined(call, VIEW + view, Volatility.STABLE);
  }

  /// The same, for one that SQL calls by name.
  public static Expr ofSystemFunction(Expr.Call call) {
    return confined(
        call,
        "function " + call.function().name().substring(SUPPLIED_PREFIX.length()) + "()",
        call.volatility());
  }

  /// The function that gives a parameter's value in a row of a batch.
  public static FunctionId batchId(int parameter) {
    return suppliedId("parameter " + (parameter + 1), List.of(TypeKind.BIGINT));
  }

  /// It is volatile so that it is computed once, however often the value is used.
  public static Expr batchValue(int parameter, Column rowNumber, SqlType type) {
    return confined(
        new Expr.Call(
            batchId(parameter), List.of(rowNumber.ref()), type, Volatility.VOLATILE, Position.NONE),
        "a batch of parameters",
        Volatility.VOLATILE);
  }

  /// What keeps the expression on the coordinator, as in `function score(integer)`.
  public static Optional<String> coordinatorOnly(Expr expr) {
    if (expr instanceof Expr.Call call && isOnCoordinator(call)) {
      return Optional.of(call.function().name().substring(ON_COORDINATOR.length()));
    }
    for (Expr child : Exprs.children(expr)) {
      Optional<String> found = coordinatorOnly(child);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /// @param cause from [#coordinatorOnly]
  public static boolean isView(String cause) {
    return cause.startsWith(VIEW);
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
    return expr instanceof Expr.Call call && call.function().name().startsWith(ON_COORDINATOR);
  }

  /// Whether its kernel is a Java function's or a [Computation]'s, and so no built-in.
  public static boolean isForeign(Expr.Call call) {
    return isJava(call) || isSupplied(call);
  }

  public static boolean isSupplied(Expr expr) {
    return expr instanceof Expr.Call call && call.function().name().startsWith(SUPPLIED_PREFIX);
  }

  public static boolean isJava(Expr expr) {
    return expr instanceof Expr.Call call && call.function().name().startsWith(JAVA_PREFIX);
  }

  /// Whether a data node may compute all of the expression.
  public static boolean isShippable(Expr expr) {
    return !Exprs.anyMatch(expr, Intrinsics::isOnCoordinator);
  }

  static Expr confined(Expr value, String cause, Volatility volatility) {
    FunctionId mark = new FunctionId(ON_COORDINATOR + cause, List.of());
    return isOnCoordinator(value)
        ? value
        : new Expr.Call(mark, List.of(value), value.type(), volatility, Position.NONE);
  }

  private static boolean calls(Expr expr, FunctionId function) {
    return expr instanceof Expr.Call call && call.function().equals(function);
  }
}
