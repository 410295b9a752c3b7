package io.sluice.exec.expr;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Vector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Computes results ahead, for values that perhaps no row has.
public final class Speculation {
  private Speculation() {}

  /// Null if a value raises, and the rows must then decide. The result must not lie in the scratch.
  public static @Nullable Vector attempt(Scratch scratch, Supplier<@Nullable Vector> work) {
    int mark = scratch.mark();
    try {
      return work.get();
    } catch (SluiceException _) {
      return null;
    } finally {
      scratch.release(mark);
    }
  }
}
