package io.sluice.exec.function;

import io.sluice.data.type.SqlType;
import io.sluice.exec.aggregate.Aggregates;
import io.sluice.exec.expr.ConstantFolding;
import io.sluice.exec.function.scalar.Family;
import io.sluice.exec.function.scalar.ScalarFunctions;
import io.sluice.exec.function.set.SetFunctions;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.window.WindowFunctions;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Signature;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Every scalar function, operator and aggregate.
public final class Builtins implements FunctionCatalog {
  /// In UTC.
  public static final FunctionCatalog CATALOG = new Builtins(ZoneOffset.UTC, JavaKernels.NONE);

  private final ZoneId zone;
  private final JavaKernels javaKernels;

  /// @param javaKernels for the constants that call Java functions
  public Builtins(ZoneId zone, JavaKernels javaKernels) {
    this.javaKernels = javaKernels;
    this.zone = zone;
  }

  @Override
  public ZoneId zone() {
    return zone;
  }

  @Override
  public List<Signature> overloads(String name) {
    List<Signature> overloads = new ArrayList<>(ScalarFunctions.signatures(name));
    for (List<Signature> family : otherFamilies()) {
      for (Signature signature : family) {
        if (signature.id().name().equals(name)) {
          overloads.add(signature);
        }
      }
    }
    return overloads;
  }

  /// Every overload of every name, under the title of its family. Slow: it declares them all.
  public static Map<String, List<Signature>> byFamily() {
    Map<String, List<Signature>> families = new LinkedHashMap<>();
    for (Family family : Family.values()) {
      families.computeIfAbsent(family.title(), _ -> new ArrayList<>()).addAll(family.signatures());
    }
    families.put("Sets", SetFunctions.signatures());
    families.put("Aggregates", Aggregates.signatures());
    families.put("Windows", WindowFunctions.signatures());
    return families;
  }

  @Override
  public List<Signature> all() {
    return byFamily().values().stream().flatMap(List::stream).toList();
  }

  private static List<List<Signature>> otherFamilies() {
    return List.of(
        Aggregates.signatures(), WindowFunctions.signatures(), SetFunctions.signatures());
  }

  @Override
  public Optional<Expr.Literal> evaluate(Expr constant) {
    return ConstantFolding.toLiteral(constant, zone, javaKernels);
  }

  @Override
  public List<SqlType> stateTypes(FunctionId aggregate, List<SqlType> argumentTypes) {
    return Aggregates.stateTypes(aggregate, argumentTypes);
  }
}
