package io.sluice.exec.function.kernel;

import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/// Applies a method handle to three lanes.
public interface HandleLoop {
  /// Leaves out NULL rows.
  void map(
      long[] first, long[] second, long[] third, boolean @Nullable [] nulls, long[] out, int count)
      throws Throwable;

  /// A loop of its own, into which the JIT inlines the handle, whatever values it has captured.
  ///
  /// @param operation from three `long`s to one
  static HandleLoop of(MethodHandle operation) {
    return new HiddenCopies<>(HandleLoopTemplate.class, HandleLoop.class).newInstance(operation);
  }
}
