package io.sluice.engine;

import io.sluice.data.vector.Values;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.plan.function.Computation;
import org.jspecify.annotations.Nullable;

/// Runs the functions that the binder has supplied for one statement.
final class SuppliedKernels {
  private SuppliedKernels() {}

  static Kernel of(Computation computation) {
    return in -> {
      in.checkpoint().run();
      VectorBuilder out = VectorBuilder.of(in.resultType(), in.allocator(), in.count());
      @Nullable Object[] arguments = new Object[in.size()];
      for (int row = 0; row < in.count(); row++) {
        for (int i = 0; i < arguments.length; i++) {
          arguments[i] = Values.get(in.type(i), in.vector(i), row);
        }
        out.appendValue(computation.apply(arguments));
      }
      return out.build();
    };
  }
}
