package io.sluice.storage.key;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Vector;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.memory.BlockSpace;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Writes one index's block for each of one task's segments.
public interface KeyBlockWriter {
  /// One for each distinct list of ordinals among the table's indexes.
  static List<KeyBlockWriter> of(TableDefinition table, Lease lease) {
    return List.of();
  }

  /// The columns of the key, by which readers find the block.
  List<Integer> ordinals();

  /// Takes the segment's next rows, with all the table's columns. They are borrowed.
  void add(Vector[] columns, int rowCount, Scratch scratch);

  /// The block for the rows since the last call, in one allocation of `space`.
  MemorySegment endSegment(BlockSpace space, Scratch scratch);
}
