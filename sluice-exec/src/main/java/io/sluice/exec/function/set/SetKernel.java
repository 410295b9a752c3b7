package io.sluice.exec.function.set;

import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;

/// Computes a function that returns a set, one row's set after another. It keeps no state.
@FunctionalInterface
public interface SetKernel {
  Reader open(Arguments in);

  /// Whether a row with a NULL argument has no values, and is never started.
  default boolean isStrict() {
    return true;
  }

  interface Reader {
    void start(int row);

    /// Appends up to `most` of the row's next values, and returns their number. Fewer end the set.
    int read(int most, VectorBuilder out);
  }

  /// For values that cost much more than a call.
  abstract class OneByOne implements Reader {
    /// Appends the next value, unless the set has ended.
    protected abstract boolean appendNext(VectorBuilder out);

    @Override
    public final int read(int most, VectorBuilder out) {
      int count = 0;
      while (count < most && appendNext(out)) {
        count++;
      }
      return count;
    }
  }
}
