package io.sluice.exec.function.kernel;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/// Never used as it is: [HandleLoop#of] defines a hidden copy for each handle.
final class HandleLoopTemplate implements HandleLoop {
  private static final MethodHandle OPERATION =
      HiddenCopies.constant(MethodHandles.lookup(), MethodHandle.class);

  @Override
  public void map(
      long[] first, long[] second, long[] third, boolean @Nullable [] nulls, long[] out, int count)
      throws Throwable {
    if (nulls == null) {
      for (int row = 0; row < count; row++) {
        out[row] = (long) OPERATION.invokeExact(first[row], second[row], third[row]);
      }
      return;
    }
    for (int row = 0; row < count; row++) {
      out[row] = nulls[row] ? 0 : (long) OPERATION.invokeExact(first[row], second[row], third[row]);
    }
  }
}
