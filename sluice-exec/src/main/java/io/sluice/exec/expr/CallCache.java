package io.sluice.exec.expr;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.RowBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// One task's results of one expression, by its arguments.
///
/// Arguments are the same only if their bits are. SQL's equality will not do, since a function can
/// tell 1.0 from 1.00, and -0 from 0.
final class CallCache {
  private static final int FIRST_CAPACITY = 64;
  private static final int FREE = -1;

  private final Lease lease;
  private final List<SqlType> keyTypes;
  private final RowBuffer keys;
  private final VectorBuilder results;
  private long[] hashes;

  /// An open hash table of entry numbers, at most half full.
  private int[] slots;

  /// The lease holds nothing else.
  CallCache(Chunk firstKeys, SqlType resultType, Lease lease) {
    this.lease = lease;
    keyTypes = typesOf(firstKeys);
    keys = new RowBuffer(keyTypes, lease, FIRST_CAPACITY);
    results = VectorBuilder.of(resultType, lease, FIRST_CAPACITY);
    hashes = lease.longs(FIRST_CAPACITY);
    slots = newSlots();
  }

  /// The arguments as columns of plain words and plain bytes.
  static Chunk keysOf(Chunk arguments) {
    List<Vector> columns = new ArrayList<>();
    for (Vector argument : arguments.columns()) {
      if (argument instanceof WideVector(long[][] lanes, boolean[] nulls)) {
        Arrays.stream(lanes).forEach(lane -> columns.add(new LongVector(lane, nulls)));
      } else {
        columns.add(argument);
      }
    }
    return new Chunk(columns.toArray(Vector[]::new), arguments.rowCount());
  }

  /// Writes each row's entry, and the rows that got new entries, which [#addResults] must follow.
  ///
  /// @return the number of those, or -1 if the cache cannot tell these keys apart and is now
  ///   useless
  int find(Chunk rows, int[] entries, int[] newRows, Scratch scratch) {
    if (!typesOf(rows).equals(keyTypes)) {
      return -1;
    }
    int count = rows.rowCount();
    long[] rowHashes = KeyHashes.of(keyTypes, rows, scratch);
    int known = keys.rowCount();
    int added = 0;
    for (int row = 0; row < count; row++) {
      int slot = slotOf(rowHashes[row]);
      int entry = slots[slot];
      if (entry == FREE) {
        entry = known + added;
        newRows[added++] = row;
        add(slot, entry, rowHashes[row]);
      }
      entries[row] = entry;
    }
    if (added > 0) {
      keys.append(rows.gather(newRows, added, scratch));
    }
    return matches(rows, entries, scratch) ? added : -1;
  }

  void addResults(Vector values, int count) {
    results.append(values, 0, count);
  }

  Vector results(int[] entries, int count, Scratch scratch) {
    Vector found = results.build().gather(entries, count, scratch);
    // Gathered text still lies in the cache, which may change while the rows are in use.
    return found instanceof TextVector text ? text.flatten(0, count, scratch) : found;
  }

  private int slotOf(long hash) {
    int mask = slots.length - 1;
    int slot = (int) hash & mask;
    while (slots[slot] != FREE && hashes[slots[slot]] != hash) {
      slot = slot + 1 & mask;
    }
    return slot;
  }

  private void add(int slot, int entry, long hash) {
    slots[slot] = entry;
    hashes[entry] = hash;
    if (entry + 1 < hashes.length) {
      return;
    }
    long[] old = hashes;
    hashes = lease.longs(2 * old.length);
    System.arraycopy(old, 0, hashes, 0, old.length);
    lease.free(old);
    lease.free(slots);
    slots = newSlots();
    for (int each = 0; each <= entry; each++) {
      slots[slotOf(hashes[each])] = each;
    }
  }

  private int[] newSlots() {
    int[] free = lease.ints(2 * hashes.length);
    Arrays.fill(free, FREE);
    return free;
  }

  private boolean matches(Chunk rows, int[] entries, Scratch scratch) {
    int count = rows.rowCount();
    int[] positions = scratch.ints(count);
    for (int row = 0; row < count; row++) {
      positions[row] = row;
    }
    boolean[] differs = scratch.booleans(count);
    Arrays.fill(differs, 0, count, false);
    Chunk stored = keys.view();
    for (int i = 0; i < keyTypes.size(); i++) {
      KeyEquality.markDifferent(
          keyTypes.get(i), rows.column(i), positions, stored.column(i), entries, count, differs);
    }
    boolean anyDiffers = false;
    for (int row = 0; row < count; row++) {
      anyDiffers |= differs[row];
    }
    return !anyDiffers;
  }

  private static List<SqlType> typesOf(Chunk keys) {
    return Arrays.stream(keys.columns())
        .map(column -> column instanceof LongVector ? SqlType.BIGINT : SqlType.TEXT)
        .toList();
  }
}
