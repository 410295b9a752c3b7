package io.sluice.exec.function.set;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.array.ArrayCursor;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;

/// An array's elements.
final class Unnest implements SetKernel.Reader {
  private final TextVector arrays;
  private final ArrayCursor cursor;

  Unnest(Arguments in) {
    arrays = in.text(0);
    cursor = ArrayCodec.of(in.type(0)).cursor();
  }

  @Override
  public void start(int row) {
    cursor.open(arrays, row);
  }

  @Override
  public int read(int most, VectorBuilder out) {
    return cursor.read(most, out);
  }
}
