package io.sluice.storage.key;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Values;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentStore;
import io.sluice.storage.block.ColumnReader;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.Selection;
import io.sluice.storage.segment.HeldSegments;
import io.sluice.storage.segment.SegmentView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads the key of a single row.
public final class KeyReader {
  private KeyReader() {}

  /// The row's values at the ordinals, boxed as `TypeKind` says.
  public static List<@Nullable Object> read(
      SegmentStore store,
      TableDefinition table,
      List<Integer> ordinals,
      StoredRow row,
      MemoryAccount memory) {
    try (HeldSegments held = store.hold(List.of(row.segmentId()));
        SegmentView segment = held.open(row.segmentId());
        Lease lease = memory.newLease()) {
      int block = segment.blockOf(row.row());
      int start = segment.blockStart(block);
      Selection selection = new Selection(lease);
      selection.setRange(
          segment.blockStart(block + 1) - start, row.row() - start, row.row() - start + 1);
      LaneReader lanes = new LaneReader(lease);
      List<@Nullable Object> key = new ArrayList<>();
      for (int ordinal : ordinals) {
        SqlType type = table.columns().get(ordinal).type();
        ColumnReader reader = ColumnReader.of(type, lanes, lease);
        reader.append(segment.block(ordinal, block), selection);
        key.add(Values.get(type, reader.take().decompress(1, lease), 0));
      }
      return key;
    }
  }
}
