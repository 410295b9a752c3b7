package io.sluice.exec.rows;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Remembers the group of each combination of dictionary codes and small integers, so that only the
/// first row with it has its text read. Each writer of a table has dictionaries of its own, which a
/// scan meets in turns, so it keeps the groups of several.
public final class CodeCache {
  /// For all dictionaries together.
  private static final int MAX_COMBINATIONS = 1 << 18;

  private static final int FEW_COMBINATIONS = 1 << 9;
  private static final int MAX_TABLES = 16;

  /// Bounds what starting afresh can cost for each row, should it happen with every chunk.
  private static final int MAX_COMBINATIONS_PER_ROW = 128;

  private static final int UNKNOWN = -1;
  private static final int ASKED = -2;

  private record Table(KeyPacking packing, int[] groups) {}

  private final Allocator allocator;

  /// The one that was used last comes last.
  private final SequencedMap<List<TextEntries>, Table> tables = new LinkedHashMap<>(4, 0.75f, true);

  private long combinationCount;

  public CodeCache(Allocator allocator) {
    this.allocator = allocator;
  }

  public static boolean suits(List<SqlType> types) {
    return types.stream().anyMatch(type -> type.lanes() == 0)
        && types.stream()
            .allMatch(type -> type.lanes() == 0 || type.comparesAsLong() || type.isFixedNumeric());
  }

  /// Whether keys like these are all text with codes, and have so few combinations that starting
  /// afresh costs little. The range of a number may grow.
  public static boolean servesForGood(List<SqlType> types, Chunk keys) {
    return types.stream().allMatch(type -> type.lanes() == 0)
        && dictionariesOf(keys) != null
        && (types.size() == 1 || KeyPacking.covering(null, keys).size() <= FEW_COMBINATIONS);
  }

  /// Each row's group, or null if this chunk's keys have too many combinations or lack codes.
  ///
  /// @param lookUp finds the groups of keys that are not remembered
  public int @Nullable [] assign(Chunk keys, Scratch scratch, Function<Chunk, int[]> lookUp) {
    Table table = tableFor(keys);
    if (table == null) {
      return null;
    }
    int[] combinations = combinations(table.packing(), keys, scratch);
    int[] groups = scratch.ints(keys.rowCount());
    if (!recall(table.groups(), combinations, keys.rowCount(), groups)) {
      learn(table.groups(), keys, combinations, groups, scratch, lookUp);
    }
    return groups;
  }

  public void clear() {
    while (!tables.isEmpty()) {
      forget(tables.pollFirstEntry().getValue());
    }
  }

  /// Null if a text column has none, or a number takes two lanes.
  private static @Nullable List<TextEntries> dictionariesOf(Chunk keys) {
    List<TextEntries> found = new ArrayList<>();
    for (Vector column : keys.columns()) {
      if (column instanceof WideVector) {
        return null;
      }
      if (column instanceof TextVector text) {
        if (text.codes() == null || !text.entries().isDictionary()) {
          return null;
        }
        found.add(text.entries());
      }
    }
    return found;
  }

  @SuppressWarnings("ReferenceEquality") // A packing that covers the keys is returned as it is.
  private @Nullable Table tableFor(Chunk keys) {
    List<TextEntries> dictionaries = dictionariesOf(keys);
    if (dictionaries == null) {
      return null;
    }
    Table known = tables.get(dictionaries);
    KeyPacking packing = KeyPacking.covering(known == null ? null : known.packing(), keys);
    if (known != null && packing == known.packing()) {
      return known;
    }
    long size = packing.size();
    if (size > Math.min(MAX_COMBINATIONS, MAX_COMBINATIONS_PER_ROW * keys.rowCount())) {
      return null;
    }
    if (known != null) {
      tables.remove(dictionaries);
      forget(known);
    }
    while (tables.size() == MAX_TABLES || combinationCount + size > MAX_COMBINATIONS) {
      forget(tables.pollFirstEntry().getValue());
    }
    Table table = new Table(packing, allocator.ints((int) size));
    Arrays.fill(table.groups(), 0, (int) size, UNKNOWN);
    tables.put(dictionaries, table);
    combinationCount += size;
    return table;
  }

  private void forget(Table table) {
    combinationCount -= table.packing().size();
    allocator.free(table.groups());
  }

  private static int[] combinations(KeyPacking packing, Chunk keys, Scratch scratch) {
    if (keys.columns().length == 1
        && keys.column(0) instanceof TextVector(_, int[] codes, boolean[] nulls)
        && codes != null
        && nulls == null) {
      return codes;
    }
    long[] packed = packing.pack(keys, scratch);
    int[] combinations = scratch.ints(keys.rowCount());
    for (int row = 0; row < keys.rowCount(); row++) {
      combinations[row] = (int) packed[row];
    }
    return combinations;
  }

  /// Returns whether every row's group was known.
  private static boolean recall(int[] known, int[] combinations, int count, int[] groups) {
    int signs = 0;
    for (int row = 0; row < count; row++) {
      int group = known[combinations[row]];
      groups[row] = group;
      signs |= group;
    }
    return signs >= 0;
  }

  /// Fills in the groups that are unknown, and asks for each combination once.
  private static void learn(
      int[] known,
      Chunk keys,
      int[] combinations,
      int[] groups,
      Scratch scratch,
      Function<Chunk, int[]> lookUp) {
    int[] unknown = scratch.ints(keys.rowCount());
    int unknownCount = 0;
    for (int row = 0; row < keys.rowCount(); row++) {
      unknown[unknownCount] = row;
      unknownCount += groups[row] >>> 31;
    }
    int[] asked = scratch.ints(unknownCount);
    int askedCount = 0;
    for (int i = 0; i < unknownCount; i++) {
      int combination = combinations[unknown[i]];
      asked[askedCount] = unknown[i];
      askedCount += known[combination] - ASKED;
      known[combination] = ASKED;
    }
    int[] found = lookUp.apply(keys.gather(asked, askedCount, scratch));
    for (int i = 0; i < askedCount; i++) {
      known[combinations[asked[i]]] = found[i];
    }
    for (int i = 0; i < unknownCount; i++) {
      groups[unknown[i]] = known[combinations[unknown[i]]];
    }
  }
}
