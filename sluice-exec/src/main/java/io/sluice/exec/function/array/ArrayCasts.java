package io.sluice.exec.function.array;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.array.ArrayCursor;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import java.util.List;

/// Casts arrays by casting their elements.
public final class ArrayCasts {
  private ArrayCasts() {}

  /// The elements of a whole vector go through their kernel together.
  public static Kernel kernel(Kernel elementCast) {
    return in -> {
      SqlType from = in.type(0).elementType();
      TextVector arrays = in.text(0);
      ArrayCursor cursor = ArrayCodec.of(in.type(0)).cursor();
      VectorBuilder all = VectorBuilder.of(from, in.allocator(), in.count());
      int[] starts = in.allocator().ints(in.count() + 1);
      starts[0] = 0;
      for (int row = 0; row < in.count(); row++) {
        if (!arrays.isNull(row)) {
          cursor.open(arrays, row).read(Integer.MAX_VALUE, all);
        }
        starts[row + 1] = all.size();
      }
      Vector cast =
          elementCast.apply(
              new Arguments(
                  new Vector[] {all.build()},
                  List.of(from),
                  in.resultType().elementType(),
                  all.size(),
                  in.allocator(),
                  in.clock(),
                  in.checkpoint()));
      ArrayCodec codec = ArrayCodec.of(in.resultType());
      return Kernel.toText(
              (_, row, out) -> codec.write(cast, starts[row], starts[row + 1] - starts[row], out))
          .apply(in);
    };
  }
}
