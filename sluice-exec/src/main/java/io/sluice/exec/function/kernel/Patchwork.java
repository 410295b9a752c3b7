package io.sluice.exec.function.kernel;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Puts a vector together from pieces, which between them cover each row once.
public final class Patchwork {
  /// Value `i` belongs in row `rows[i]`.
  private record Piece(Vector values, int[] rows, int count) {}

  private final SqlType type;
  private final int rowCount;
  private final Allocator allocator;
  private final List<Piece> pieces = new ArrayList<>();

  public Patchwork(SqlType type, int rowCount, Allocator allocator) {
    this.type = type;
    this.rowCount = rowCount;
    this.allocator = allocator;
  }

  /// The rows ascend, and stay unchanged until [#build].
  public void add(Vector values, int[] rows, int count) {
    if (count > 0) {
      pieces.add(new Piece(values, rows, count));
    }
  }

  public Vector build() {
    if (pieces.size() == 1) {
      return pieces.getFirst().values();
    }
    for (Piece piece : pieces) {
      if (!(piece.values() instanceof LongVector)) {
        return concatenateAndReorder();
      }
    }
    return scatter();
  }

  private Vector scatter() {
    long[] out = allocator.longs(rowCount);
    boolean[] nulls = null;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (Piece piece : pieces) {
      LongVector lane = (LongVector) piece.values();
      long[] values = lane.values();
      int[] rows = piece.rows();
      for (int i = 0; i < piece.count(); i++) {
        out[rows[i]] = values[i];
      }
      min = Math.min(min, lane.min());
      max = Math.max(max, lane.max());
      boolean[] pieceNulls = lane.nulls();
      if (pieceNulls != null) {
        if (nulls == null) {
          nulls = allocator.booleans(rowCount);
          Arrays.fill(nulls, 0, rowCount, false);
        }
        for (int i = 0; i < piece.count(); i++) {
          nulls[rows[i]] = pieceNulls[i];
        }
      }
    }
    return new LongVector(out, nulls, min, max);
  }

  private Vector concatenateAndReorder() {
    VectorBuilder all = VectorBuilder.of(type, allocator, rowCount);
    int[] sources = allocator.ints(rowCount);
    for (Piece piece : pieces) {
      for (int i = 0; i < piece.count(); i++) {
        sources[piece.rows()[i]] = all.size() + i;
      }
      all.append(piece.values(), 0, piece.count());
    }
    return all.build().gather(sources, rowCount, allocator);
  }
}
