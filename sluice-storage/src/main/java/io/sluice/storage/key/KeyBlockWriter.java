package io.sluice.storage.key;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.Vector;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.memory.BlockSpace;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// Makes the [KeyBlock] of one list of columns, for one segment after another.
public final class KeyBlockWriter {
  /// Entries are sorted in parts of about this many, which stay in the cache.
  private static final int PART_BITS = 11;

  private final List<Integer> ordinals;
  private final int[] columns;
  private final List<SqlType> types;

  /// A key with a NULL equals no other, and so needs no entry, unless an index says otherwise.
  private final boolean keepsNulls;

  private final Lease lease;
  private final List<Piece> pieces = new ArrayList<>();

  private int rowCount;

  private record Piece(long[] entries, int count) {}

  private KeyBlockWriter(TableDefinition table, List<Integer> ordinals, Lease lease) {
    this.ordinals = ordinals;
    this.lease = lease;
    columns = ordinals.stream().mapToInt(Integer::intValue).toArray();
    types = ordinals.stream().map(ordinal -> table.columns().get(ordinal).type()).toList();
    keepsNulls =
        table.indexes().stream()
            .anyMatch(index -> index.ordinals().equals(ordinals) && !index.nullsAreDistinct());
  }

  public static List<KeyBlockWriter> of(TableDefinition table, Lease lease) {
    return table.indexes().stream()
        .map(Index::ordinals)
        .distinct()
        .map(ordinals -> new KeyBlockWriter(table, ordinals, lease))
        .toList();
  }

  public List<Integer> ordinals() {
    return ordinals;
  }

  /// Takes the segment's next rows, with all the table's columns.
  public void add(Vector[] vectors, int count, Scratch scratch) {
    assert rowCount + count <= KeyBlock.MAX_ROWS;
    int mark = scratch.mark();
    Chunk key = new Chunk(vectors, count).select(columns);
    long[] hashes = Hashes.ofRows(types, key, scratch);
    boolean[] nulls = null;
    for (int i = 0; !keepsNulls && i < columns.length; i++) {
      nulls = Nulls.union(nulls, key.column(i).nulls(), count, scratch);
    }

    long[] entries = lease.longs(count);
    int kept = 0;
    for (int row = 0; row < count; row++) {
      entries[kept] = KeyBlock.entry(KeyBlock.tagOfHash(hashes[row]), rowCount + row);

      kept += nulls != null && nulls[row] ? 0 : 1;
    }
    pieces.add(new Piece(entries, kept));

    rowCount += count;
    scratch.release(mark);
  }

  public MemorySegment endSegment(BlockSpace space, Scratch scratch) {
    int count = pieces.stream().mapToInt(Piece::count).sum();
    MemorySegment entries = space.allocate((long) count * Long.BYTES);
    int partBits = Integer.SIZE - Integer.numberOfLeadingZeros(count >>> PART_BITS);
    int shift = Long.SIZE - 1 - partBits;
    int[] ends = deal(entries, 1 << partBits, shift);
    for (int part = 0, start = 0; part < ends.length; start = ends[part++]) {
      int mark = scratch.mark();
      int size = ends[part] - start;
      long[] values = scratch.longs(size);
      long offset = (long) start * Long.BYTES;
      MemorySegment.copy(entries, Lane.WORD, offset, values, 0, size);
      long min = (long) part << shift;
      MemorySegment.copy(
          EvenSort.sorted(values, size, min, min + (1L << shift) - 1, scratch),
          0,
          entries,
          Lane.WORD,
          offset,
          size);
      scratch.release(mark);
    }
    pieces.reversed().forEach(piece -> lease.free(piece.entries()));
    pieces.clear();

    rowCount = 0;
    return entries;
  }

  /// Groups the entries by their first bits, and returns where each group ends.
  private int[] deal(MemorySegment out, int partCount, int shift) {
    int[] next = new int[partCount];
    for (Piece piece : pieces) {
      for (int i = 0; i < piece.count(); i++) {
        next[(int) (piece.entries()[i] >>> shift)]++;
      }
    }
    for (int part = 0, start = 0; part < partCount; part++) {
      int size = next[part];
      next[part] = start;
      start += size;
    }
    for (Piece piece : pieces) {
      for (int i = 0; i < piece.count(); i++) {
        long entry = piece.entries()[i];
        out.setAtIndex(Lane.WORD, next[(int) (entry >>> shift)]++, entry);
      }
    }
    return next;
  }
}
