package io.sluice.exec.function.scalar;

import io.sluice.exec.function.kernel.Kernel;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Signature;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Finds scalar functions and operators by name. A name's overloads are declared at its first use,
/// so start-up pays for none.
public final class ScalarFunctions {
  private static final Map<String, List<Overloads.Overload>> DECLARED = new ConcurrentHashMap<>();

  private ScalarFunctions() {}

  public static List<Signature> signatures(String name) {
    return overloads(name).stream().map(Overloads.Overload::signature).toList();
  }

  /// The kernel may be made for the arguments that are literals.
  public static Kernel kernel(FunctionId function, List<Expr> arguments) {
    return find(function).kernel().apply(arguments);
  }

  /// Whether some values of the arguments make the function itself fail.
  public static boolean mayRaise(Expr.Call call) {
    return !find(call.function()).isTotal().test(call.arguments());
  }

  private static Overloads.Overload find(FunctionId function) {
    boolean isHidden = function.equals(Intrinsics.RAISE) || function.equals(Intrinsics.WINNERS);
    for (Overloads.Overload overload :
        isHidden ? ConflictFunctions.overloads(function) : overloads(function.name())) {
      if (overload.signature().id().parameters().equals(function.parameters())) {
        return overload;
      }
    }
    throw new IllegalArgumentException("no such function: " + function);
  }

  private static List<Overloads.Overload> overloads(String name) {
    List<Overloads.Overload> overloads = DECLARED.computeIfAbsent(name, ScalarFunctions::declare);
    return overloads == null ? List.of() : overloads;
  }

  /// Null for an unknown name, which is then not remembered.
  private static @Nullable List<Overloads.Overload> declare(String name) {
    Overloads overloads = new Overloads(name);
    for (Family family : Family.values()) {
      family.declare(name, overloads);
    }
    return overloads.all().isEmpty() ? null : overloads.all();
  }
}
