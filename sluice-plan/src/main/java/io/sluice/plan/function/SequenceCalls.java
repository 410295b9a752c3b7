package io.sluice.plan.function;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/// The calls that read and move sequences. Only the coordinator has those, so each call is marked
/// for it. A first argument is a name that the binder has told the catalog.
public enum SequenceCalls {
  NEXTVAL,
  CURRVAL,
  SETVAL,
  LASTVAL;

  private static final Set<String> NAMES =
      Arrays.stream(values()).map(each -> each.id().name()).collect(Collectors.toSet());

  public FunctionId id() {
    return new FunctionId(name().toLowerCase(Locale.ROOT), List.of());
  }

  public Expr call(List<Expr> arguments, int offset) {
    Expr call =
        new Expr.Call(id(), arguments, SqlType.BIGINT, Volatility.VOLATILE, new Position(offset));
    return Intrinsics.confined(call, "function " + id().name() + "()", Volatility.VOLATILE);
  }

  public static boolean isCall(Expr expr) {
    return expr instanceof Expr.Call call
        && call.volatility() == Volatility.VOLATILE
        && NAMES.contains(call.function().name());
  }

  public static boolean occurIn(Expr expr) {
    return !(expr instanceof Expr.ColumnRef) && Exprs.anyMatch(expr, SequenceCalls::isCall);
  }

  /// Those that are computed for each row, in order, whether or not anything reads them.
  public static List<Plan.Assignment> in(Plan.Project project) {
    return project.assignments().stream().filter(each -> occurIn(each.value())).toList();
  }

  /// Whether one call can change what another gives, so that a row must be finished before the
  /// next.
  public static boolean interfere(List<Expr> values) {
    List<Expr.Call> calls = new ArrayList<>();
    values.forEach(value -> collect(value, calls));
    Set<Expr> sequences = new HashSet<>();
    return calls.size() > 1
        && !calls.stream()
            .allMatch(
                call -> !call.arguments().isEmpty() && sequences.add(call.arguments().getFirst()));
  }

  private static void collect(Expr expr, List<Expr.Call> calls) {
    if (expr instanceof Expr.Call call && isCall(call)) {
      calls.add(call);
    }
    Exprs.children(expr).forEach(child -> collect(child, calls));
  }
}
