package io.sluice.exec.expr;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SessionClock;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.function.Volatility;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/// Computes expressions without columns or volatile calls, outside any task.
public final class ConstantFolding {
  /// Planning has no query to charge. What needs more than this is left for execution.
  private static final MemoryAccount MEMORY = MemoryAccount.root(32 << 20);

  private ConstantFolding() {}

  /// As [io.sluice.plan.function.FunctionCatalog#evaluate] says.
  public static Optional<Expr.Literal> toLiteral(Expr expr, ZoneId zone, JavaKernels javaKernels) {
    if (Exprs.anyMatch(
        expr,
        part -> part instanceof Expr.Call call && call.volatility() != Volatility.IMMUTABLE)) {
      return Optional.empty();
    }
    try {
      Constant constant = evaluate(expr, MEMORY, SessionClock.stoppedIn(zone), javaKernels);
      boolean isInexact =
          expr.type().isVariableNumeric()
              && !constant.single().isNull(0)
              && (((WideVector) constant.single()).scales()[0] & Numerics.INEXACT) != 0;
      return isInexact
          ? Optional.empty()
          : Optional.of(new Expr.Literal(expr.type(), constant.value()));
    } catch (SluiceException e) {
      if (e.state() == SqlState.OUT_OF_MEMORY || e.state() == SqlState.QUERY_CANCELED) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static Constant evaluate(
      Expr expr, MemoryAccount memory, SessionClock clock, JavaKernels javaKernels) {
    try (Scratch scratch = new Scratch(memory)) {
      return new NodeCompiler(List.of(), scratch, clock, javaKernels, false).evaluate(expr);
    }
  }
}
