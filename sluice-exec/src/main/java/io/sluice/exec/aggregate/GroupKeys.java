package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.CodeCache;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.KeyPacking;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.rows.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct keys in the order in which they first come, and keeps them.
///
/// Each key becomes one word. As long as the integer columns that pack into a word tell the groups
/// apart by themselves, that is the word, and other columns are only compared. Otherwise the word
/// is a hash of all columns, and a key that finds its word taken by another tries the next.
public final class GroupKeys {
  private final List<SqlType> types;
  private int[] packedColumns;
  private final RowBuffer keys;
  private final WordNumbers numbers;
  private final @Nullable CodeCache codeCache;

  /// The columns whose equality does not follow from equal words.
  private int[] comparedColumns;

  private @Nullable KeyPacking packing;
  private boolean isHashed;

  /// Whether a key has another word than its hash.
  private boolean hasMovedKey;

  public GroupKeys(List<SqlType> types, Lease lease) {
    this(types, lease, Long.MAX_VALUE);
  }

  /// @param roomBytes what the table may grow to. It takes no large part of that in one leap.
  GroupKeys(List<SqlType> types, Lease lease, long roomBytes) {
    this.types = types;
    packedColumns = columns(types, GroupKeys::mayPack);
    comparedColumns = columns(types, type -> !mayPack(type));
    isHashed = packedColumns.length == 0;
    keys = new RowBuffer(types, lease, 1);
    numbers = new WordNumbers(lease, roomBytes / 4);
    codeCache = CodeCache.suits(types) ? new CodeCache(lease) : null;
  }

  public int groupCount() {
    return keys.rowCount();
  }

  RowBuffer keys() {
    return keys;
  }

  /// Whether a key finds its group without hashing.
  boolean isDirect() {
    return numbers.isDirect() && comparedColumns.length == 0;
  }

  /// Each row's group, in an array that the caller must not change.
  public int[] assign(Chunk chunk, Scratch scratch) {
    if (types.isEmpty()) {
      keys.append(new Chunk(chunk.columns(), 1 - keys.rowCount()));
      return Rows.firstRowRepeated();
    }
    int[] groups =
        codeCache == null
            ? null
            : codeCache.assign(chunk, scratch, unknown -> lookUp(unknown, scratch));
    return groups != null ? groups : lookUp(chunk, scratch);
  }

  void clear() {
    keys.clear();
    hasMovedKey = false;
    numbers.clear();
    if (codeCache != null) {
      codeCache.clear();
    }
  }

  /// A wide numeric packs until a value needs its second lane.
  private static boolean mayPack(SqlType type) {
    return type.comparesAsLong() || type.isFixedNumeric();
  }

  private int[] lookUp(Chunk chunk, Scratch scratch) {
    for (int column : packedColumns) {
      if (!isHashed && chunk.column(column) instanceof WideVector) {
        renumber(null, scratch);
      }
    }
    if (!isHashed) {
      KeyPacking covering = KeyPacking.covering(packing, chunk.select(packedColumns));
      if (covering != packing) {
        renumber(covering.fits() ? roomy(covering) : narrowed(covering), scratch);
      }
    }
    int count = chunk.rowCount();
    long[] words = words(chunk, scratch);
    int[] groups = scratch.ints(count);
    int[] wrongRows = scratch.ints(count);
    int wrongCount = number(chunk, words, groups, wrongRows, scratch);
    if (wrongCount > 0 && !isHashed) {
      renumber(null, scratch);
      return lookUp(chunk, scratch);
    }
    for (int i = 0; i < wrongCount; i++) {
      groups[wrongRows[i]] = resolveCollision(chunk, wrongRows[i], words[wrongRows[i]], scratch);
    }
    return groups;
  }

  /// Words that are hashed anyway lose nothing by being sparse, and then a column that keeps
  /// growing seldom has all keys packed anew.
  private KeyPacking roomy(KeyPacking covering) {
    if (packing == null || covering.size() <= WordNumbers.MAX_DIRECT_SLOTS) {
      return covering;
    }
    List<KeyRange> ranges = new ArrayList<>(covering.ranges());
    for (int column = 0; column < ranges.size(); column++) {
      KeyRange range = ranges.get(column);
      long max = range.max() + range.size();
      if (range.max() > packing.ranges().get(column).max() && max > range.max()) {
        ranges.set(column, new KeyRange(range.min(), max, range.hasNulls()));
      }
    }
    KeyPacking roomy = new KeyPacking(ranges);
    return roomy.size() < Long.MAX_VALUE ? roomy : covering;
  }

  /// Leaves out the widest columns until the rest fit a word. Keys that wide mostly name one thing
  /// several times over, as a customer's number and address do.
  private @Nullable KeyPacking narrowed(KeyPacking tooWide) {
    List<KeyRange> ranges = new ArrayList<>(tooWide.ranges());
    List<Integer> packed = new ArrayList<>(Arrays.stream(packedColumns).boxed().toList());
    while (!ranges.isEmpty() && new KeyPacking(ranges).size() == Long.MAX_VALUE) {
      int widest =
          ranges.indexOf(Collections.max(ranges, Comparator.comparingLong(KeyRange::size)));
      ranges.remove(widest);
      packed.remove(/* index */ widest);
    }
    packedColumns = packed.stream().mapToInt(Integer::intValue).toArray();
    comparedColumns = IntStream.range(0, types.size()).filter(i -> !packed.contains(i)).toArray();
    return ranges.isEmpty() ? null : new KeyPacking(ranges);
  }

  private int resolveCollision(Chunk chunk, int row, long takenWord, Scratch scratch) {
    hasMovedKey = true;
    int[] group = new int[1];
    long[] word = {takenWord};
    boolean isWrong = true;
    while (isWrong) {
      int mark = scratch.mark();
      word[0]++;
      Chunk key = chunk.gather(new int[] {row}, 1, scratch);
      isWrong = number(key, word, group, new int[1], scratch) > 0;
      scratch.release(mark);
    }
    return group[0];
  }

  /// Finds or adds each word's group. Returns how many rows have another key than that group, and
  /// writes those rows.
  private int number(Chunk chunk, long[] words, int[] groups, int[] wrongRows, Scratch scratch) {
    int count = chunk.rowCount();
    int[] newRows = scratch.ints(count);
    int newCount = numbers.number(words, count, groups, newRows);
    if (newCount > 0) {
      keys.append(newCount == count ? chunk : chunk.gather(newRows, newCount, scratch));
    }
    if (comparedColumns.length == 0 || newCount == count) {
      return 0;
    }
    Chunk known = keys.view();
    boolean[] differs = Rows.newFlags(count, scratch);
    int implied = impliedColumn(chunk, known);
    for (int column : comparedColumns) {
      if (column == implied
          || chunk.column(column) instanceof TextVector text
              && areAllKnown(
                  text, (TextVector) known.column(column), groups, count, newCount, scratch)) {
        continue;
      }
      KeyEquality.markDifferent(
          types.get(column),
          chunk.column(column),
          Rows.all(),
          known.column(column),
          groups,
          count,
          differs);
    }
    return Rows.select(differs, true, 0, count, wrongRows);
  }

  /// Whether each row is sure to have its group's text. One that began a group has.
  private boolean areAllKnown(
      TextVector text, TextVector known, int[] groups, int count, int newCount, Scratch scratch) {
    if (newCount < count / 4) {
      return KeyEquality.areAllEqual(text, known.gather(groups, count, scratch), count, scratch);
    }
    int[] rows = scratch.ints(count);
    int[] theirGroups = scratch.ints(count);
    int oldCount = 0;
    for (int row = 0; row < count; row++) {
      rows[oldCount] = row;
      theirGroups[oldCount] = groups[row];
      int nextNewGroup = groupCount() - newCount + row - oldCount;
      oldCount += (groups[row] - nextNewGroup) >>> 31;
    }
    return KeyEquality.areAllEqual(
        text.gather(rows, oldCount, scratch),
        known.gather(theirGroups, oldCount, scratch),
        oldCount,
        scratch);
  }

  /// Keys that differ in just one integer never have the same hash, so one such column need not be
  /// compared. Negative if there is none.
  private int impliedColumn(Chunk chunk, Chunk known) {
    for (int column = 0; isHashed && !hasMovedKey && column < types.size(); column++) {
      if (types.get(column).comparesAsLong()
          && chunk.column(column).nulls() == null
          && known.column(column).nulls() == null) {
        return column;
      }
    }
    return -1;
  }

  private long[] words(Chunk chunk, Scratch scratch) {
    return packing == null
        ? KeyHashes.of(types, chunk, scratch)
        : packing.pack(chunk.select(packedColumns), scratch);
  }

  /// Gives the known keys new words: packed anew or, without a packing, hashed from now on.
  private void renumber(@Nullable KeyPacking newPacking, Scratch scratch) {
    packing = newPacking;
    isHashed = newPacking == null;
    if (isHashed) {
      comparedColumns = columns(types, _ -> true);
    }
    numbers.reset(newPacking == null ? Long.MAX_VALUE : newPacking.size());
    Chunk known = keys.view();
    numbers.reserve(known.rowCount());
    for (int from = 0; from < known.rowCount(); from += Chunk.MAX_ROWS) {
      int mark = scratch.mark();
      int count = Math.min(Chunk.MAX_ROWS, known.rowCount() - from);
      boolean areApart =
          numbers.appendAll(words(known.copy(from, count, scratch), scratch), count, isHashed);
      scratch.release(mark);
      hasMovedKey |= isHashed && !areApart;
      if (!areApart && !isHashed) {
        renumber(null, scratch);
        return;
      }
    }
  }

  private static int[] columns(List<SqlType> types, Predicate<SqlType> test) {
    return IntStream.range(0, types.size()).filter(i -> test.test(types.get(i))).toArray();
  }
}
