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
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Remembers the group of each combination of dictionary codes and small integers, so that only the
/// first row with it has its text read. It starts afresh when a dictionary changes.
public final class CodeCache {
  private static final int MAX_COMBINATIONS = 1 << 18;

  /// Bounds what starting afresh can cost for each row, should it happen with every chunk.
  private static final int MAX_COMBINATIONS_PER_ROW = 128;

  private static final int UNKNOWN = -1;
  private static final int ASKED = -2;

  private final Allocator allocator;
  private final List<TextEntries> dictionaries = new ArrayList<>();
  private @Nullable KeyPacking packing;
  private int[] groupsOfCombinations;
  private boolean isFilled;

  public CodeCache(Allocator allocator) {
    this.allocator = allocator;
    groupsOfCombinations = allocator.ints(0);
  }

  public static boolean suits(List<SqlType> types) {
    return types.stream().anyMatch(type -> type.lanes() == 0)
        && types.stream()
            .allMatch(type -> type.lanes() == 0 || type.comparesAsLong() || type.isFixedNumeric());
  }

  /// Whether keys like these have codes, and few enough combinations.
  public static boolean serves(List<SqlType> types, Chunk keys) {
    return suits(types)
        && dictionariesOf(keys) != null
        && KeyPacking.covering(null, keys).size() <= MAX_COMBINATIONS;
  }

  /// Each row's group, or null if this chunk's keys have too many combinations or lack codes.
  ///
  /// @param lookUp finds the groups of keys that are not remembered
  public int @Nullable [] assign(Chunk keys, Scratch scratch, Function<Chunk, int[]> lookUp) {
    KeyPacking covering = prepare(keys);
    if (covering == null) {
      return null;
    }
    int count = keys.rowCount();
    int[] groups = scratch.ints(count);
    if (keys.columns().length == 1
        && keys.column(0) instanceof TextVector(_, int[] codes, var nulls)
        && codes != null
        && nulls == null
        && recall(codes, count, groups)) {
      return groups;
    }
    long[] combinations = covering.pack(keys, scratch);
    if (!recall(combinations, count, groups)) {
      learn(keys, combinations, scratch, lookUp);
      recall(combinations, count, groups);
    }
    return groups;
  }

  public void clear() {
    isFilled = false;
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

  private @Nullable KeyPacking prepare(Chunk keys) {
    List<TextEntries> current = dictionariesOf(keys);
    if (current == null) {
      return null;
    }
    if (!current.equals(dictionaries)) {
      dictionaries.clear();
      dictionaries.addAll(current);
      packing = null;
    }
    KeyPacking covering = KeyPacking.covering(packing, keys);
    isFilled &= covering == packing;
    packing = covering;
    if (!isFilled) {
      if (covering.size()
          > Math.min(MAX_COMBINATIONS, MAX_COMBINATIONS_PER_ROW * keys.rowCount())) {
        return null;
      }
      fill((int) covering.size());
    }
    return covering;
  }

  private void fill(int size) {
    if (groupsOfCombinations.length < size) {
      int[] grown = allocator.ints(size);
      allocator.free(groupsOfCombinations);
      groupsOfCombinations = grown;
    }
    Arrays.fill(groupsOfCombinations, 0, size, UNKNOWN);
    isFilled = true;
  }

  /// Returns whether every row's group was known.
  private boolean recall(long[] combinations, int count, int[] groups) {
    int[] known = groupsOfCombinations;
    int signs = 0;
    for (int row = 0; row < count; row++) {
      int group = known[(int) combinations[row]];
      groups[row] = group;
      signs |= group;
    }
    return signs >= 0;
  }

  /// The same for the codes of a sole key, which need no packing.
  private boolean recall(int[] codes, int count, int[] groups) {
    int[] known = groupsOfCombinations;
    int signs = 0;
    for (int row = 0; row < count; row++) {
      int group = known[codes[row]];
      groups[row] = group;
      signs |= group;
    }
    return signs >= 0;
  }

  private void learn(
      Chunk keys, long[] combinations, Scratch scratch, Function<Chunk, int[]> lookUp) {
    int[] rows = scratch.ints(keys.rowCount());
    int count = 0;
    for (int row = 0; row < keys.rowCount(); row++) {
      if (groupsOfCombinations[(int) combinations[row]] == UNKNOWN) {
        groupsOfCombinations[(int) combinations[row]] = ASKED;
        rows[count++] = row;
      }
    }
    int[] groups = lookUp.apply(keys.gather(rows, count, scratch));
    for (int i = 0; i < count; i++) {
      groupsOfCombinations[(int) combinations[rows[i]]] = groups[i];
    }
  }
}
