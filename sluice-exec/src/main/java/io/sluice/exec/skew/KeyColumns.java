package io.sluice.exec.skew;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.exec.rows.Rows;
import io.sluice.plan.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where a stream's keys and rows are in the chunks that it gets.
///
/// @param strict the columns in which a NULL makes a row match nothing
public record KeyColumns(
    List<Column> input, List<Column> keys, List<Column> strict, List<Column> sent) {
  /// One task's view.
  public final class Reader {
    private final List<SqlType> keyTypes = Column.types(keys);
    private final int[] keyIndexes = Rows.positions(keys, input);
    private final int[] strictIndexes = Rows.positions(strict, input);
    private final int[] sentIndexes = Rows.positions(sent, input);

    public long[] hashes(Chunk chunk, Scratch scratch) {
      return Hashes.ofRows(keyTypes, chunk.select(keyIndexes), scratch);
    }

    public Chunk sent(Chunk chunk) {
      return chunk.select(sentIndexes);
    }

    /// Null if there are none.
    boolean @Nullable [] rowsWithNulls(Chunk chunk, Scratch scratch) {
      boolean[] any = null;
      for (int index : strictIndexes) {
        boolean[] nulls = chunk.column(index).nulls();
        if (nulls != null) {
          any = any == null ? Rows.newFlags(chunk.rowCount(), scratch) : any;
          for (int row = 0; row < chunk.rowCount(); row++) {
            any[row] |= nulls[row];
          }
        }
      }
      return any;
    }
  }

  public Reader newReader() {
    return new Reader();
  }
}
