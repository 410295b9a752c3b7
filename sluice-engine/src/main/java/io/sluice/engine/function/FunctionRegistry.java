package io.sluice.engine.function;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exec.function.Builtins;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.user.JavaCall;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Intrinsics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/// A process's list of a database's Java functions. Thread-safe.
public final class FunctionRegistry implements JavaFunctions {
  /// Gives a function's code to the nodes in this JVM, before a plan names it.
  public interface Installer {
    void install(FunctionId function, Kernel kernel, boolean isShippable);
  }

  private final Installer nodes;
  private final Map<String, List<FunctionDefinition>> byName = new ConcurrentHashMap<>();

  private final AtomicLong changeCount = new AtomicLong();

  public FunctionRegistry(Installer nodes) {
    this.nodes = nodes;
  }

  @Override
  public void register(JavaFunction function) {
    FunctionDefinition added = function.definition();
    FunctionId id = Intrinsics.javaId(added);
    if (Builtins.CATALOG.overloads(added.name()).stream()
        .anyMatch(builtIn -> builtIn.id().parameters().equals(id.parameters()))) {
      throw new SluiceException(
          SqlState.DUPLICATE_FUNCTION, "function " + added.signature() + " is built in");
    }
    Kernel kernel =
        JavaCall.kernel(added.signature(), function.method(), added.traits().isStrict());
    byName.compute(
        added.name(),
        (_, before) -> {
          List<FunctionDefinition> after = replacing(before == null ? List.of() : before, added);
          nodes.install(id, kernel, added.traits().isShippable());
          return after;
        });
    changeCount.incrementAndGet();
  }

  public long changeCount() {
    return changeCount.get();
  }

  public List<FunctionDefinition> named(String name) {
    return byName.getOrDefault(name, List.of());
  }

  public List<FunctionDefinition> all() {
    return byName.values().stream().flatMap(List::stream).toList();
  }

  /// Views and running statements rely on the result type.
  private static List<FunctionDefinition> replacing(
      List<FunctionDefinition> before, FunctionDefinition added) {
    List<FunctionDefinition> after = new ArrayList<>();
    for (FunctionDefinition old : before) {
      if (!old.fullName().equals(added.fullName())) {
        after.add(old);
      } else if (!old.columns().equals(added.columns())) {
        throw new SluiceException(
            SqlState.INVALID_FUNCTION_DEFINITION,
            "cannot change return type of existing function " + old.signature());
      }
    }
    after.add(added);
    return List.copyOf(after);
  }
}
