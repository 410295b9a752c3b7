package io.sluice.storage.block;

import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextEntries;
import io.sluice.storage.lane.Lane;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// One column of up to [Lane#MAX_ROWS] rows, in the encoding that its record names.
public sealed interface Block {
  /// About what the objects of a block take.
  int HEAP_BYTES = 160;

  int rowCount();

  /// Ones for the rows that are NULL, or null when none is.
  @Nullable Lane nulls();

  /// The values, or their low halves; the codes; or where the strings start.
  Lane mainLane();

  /// Values of a fixed size. A wide fixed numeric has just one lane when its values fit.
  record Lanes(int rowCount, @Nullable Lane nulls, Lane[] lanes) implements Block {
    @Override
    public Lane mainLane() {
      return lanes[0];
    }
  }

  /// Strings as codes into a dictionary, which neighbouring blocks and segments share.
  record Dictionary(int rowCount, @Nullable Lane nulls, Lane codes, TextEntries entries)
      implements Block {
    @Override
    public Lane mainLane() {
      return codes;
    }
  }

  /// Strings laid end to end, compressed if there are symbols and otherwise plain.
  ///
  /// @param starts where each row begins in `data`
  /// @param lengths each row's bytes once decoded
  record Strings(
      int rowCount,
      @Nullable Lane nulls,
      Lane starts,
      Lane lengths,
      MemorySegment data,
      @Nullable SymbolTable symbols)
      implements Block {
    @Override
    public Lane mainLane() {
      return starts;
    }

    /// Also takes the row after the last.
    long start(int row) {
      return row == rowCount ? data.byteSize() : starts.get(row);
    }
  }
}
