package io.sluice.exec.join;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gathers some columns of a join's two sides, for pairs of rows.
final class PairColumns {
  private final List<Column> columns;

  /// For each column, its position on that side or -1. The mark is on neither.
  private final int[] leftPositions;

  private final int[] buildPositions;
  private final Chunk build;

  /// The only build row, repeated, which spares every gather.
  private final @Nullable Chunk repeatedBuild;

  PairColumns(List<Column> columns, List<Column> left, List<Column> buildColumns, Chunk build) {
    this.columns = columns;
    leftPositions = columns.stream().mapToInt(left::indexOf).toArray();
    buildPositions = columns.stream().mapToInt(buildColumns::indexOf).toArray();
    this.build = build;
    repeatedBuild =
        build.rowCount() == 1
            ? build.gather(Rows.firstRowRepeated(), Chunk.MAX_ROWS, Allocator.HEAP)
            : null;
  }

  /// @param missing the pairs whose build columns are NULL; their build rows must exist even so
  Chunk ofPairs(
      Chunk left,
      int[] leftRows,
      int[] buildRows,
      boolean @Nullable [] missing,
      int count,
      Scratch scratch) {
    Vector[] vectors = gatherLeft(left, leftRows, count, scratch);
    for (int i = 0; i < vectors.length; i++) {
      if (buildPositions[i] >= 0) {
        Vector values =
            repeatedBuild != null
                ? repeatedBuild.column(buildPositions[i])
                : build.column(buildPositions[i]).gather(buildRows, count, scratch);
        vectors[i] =
            missing == null
                ? values
                : values.withNulls(Nulls.union(values.nulls(), missing, count, scratch));
      }
    }
    return new Chunk(vectors, count);
  }

  int buildRowCount() {
    return build.rowCount();
  }

  Chunk ofLeftRows(Chunk left, int[] leftRows, int count, Scratch scratch) {
    return new Chunk(gatherLeft(left, leftRows, count, scratch), count);
  }

  Chunk withMark(Chunk left, Vector mark) {
    Vector[] vectors = new Vector[leftPositions.length];
    Arrays.setAll(vectors, i -> leftPositions[i] < 0 ? mark : left.column(leftPositions[i]));
    return new Chunk(vectors, left.rowCount());
  }

  /// A left chunk of NULLs, as far as these columns read it.
  Vector[] nullLeftColumns() {
    Vector[] vectors = new Vector[Arrays.stream(leftPositions).max().orElse(-1) + 1];
    for (int i = 0; i < leftPositions.length; i++) {
      if (leftPositions[i] >= 0) {
        vectors[leftPositions[i]] = Rows.constant(columns.get(i).type(), null);
      }
    }
    return vectors;
  }

  private Vector[] gatherLeft(Chunk left, int[] leftRows, int count, Scratch scratch) {
    boolean isWhole = Rows.isAll(leftRows, count, left.rowCount());
    Vector[] vectors = new Vector[leftPositions.length];
    for (int i = 0; i < vectors.length; i++) {
      if (leftPositions[i] >= 0) {
        Vector values = left.column(leftPositions[i]);
        vectors[i] = isWhole ? values : values.gather(leftRows, count, scratch);
      }
    }
    return vectors;
  }
}
