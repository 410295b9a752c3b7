package io.sluice.exec.function.user;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.plan.function.FunctionId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// The Java functions that one node can run. Thread-safe.
public final class JavaKernels {
  /// Nothing adds to it.
  public static final JavaKernels NONE = new JavaKernels();

  private final Map<FunctionId, Kernel> kernels = new ConcurrentHashMap<>();

  public void put(FunctionId function, Kernel kernel) {
    kernels.put(function, kernel);
  }

  /// These, and those of one statement.
  public JavaKernels with(Map<FunctionId, Kernel> others) {
    JavaKernels all = new JavaKernels();
    all.kernels.putAll(kernels);
    all.kernels.putAll(others);
    return all;
  }

  public void remove(FunctionId function) {
    kernels.remove(function);
  }

  public Kernel find(FunctionId function) {
    Kernel kernel = kernels.get(function);
    if (kernel == null) {
      throw new SluiceException(
          SqlState.UNDEFINED_FUNCTION,
          "function " + function.name() + " is not registered on the node that must run it");
    }
    return kernel;
  }
}
