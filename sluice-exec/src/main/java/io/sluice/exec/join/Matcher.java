package io.sluice.exec.join;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.CodeCache;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One task's search of an index for the pairs of rows that match.
final class Matcher {
  @FunctionalInterface
  interface PairAction {
    /// Takes at most a chunk's worth of pairs, which it may overwrite.
    void accept(int[] leftRows, int[] buildRows, int count);
  }

  private final JoinIndex index;
  private final int[] keyPositions;
  private final int @Nullable [] nextRows;
  private final Residual.@Nullable OfTable residual;

  private final TaskContext task;
  private final Scratch scratch;

  /// Whether every row of a chain matches.
  private final boolean needsNoCheck;

  /// Remembers one more than the first build row of keys that have codes.
  private final @Nullable CodeCache codeCache;

  private boolean expectsMisses = true;

  Matcher(
      JoinIndex index, List<Column> left, Residual.@Nullable OfTable residual, TaskContext task) {
    this.index = index;
    keyPositions = Rows.positions(index.keys().stream().map(Plan.JoinKey::left).toList(), left);
    nextRows = index.table().nextRows();
    this.residual = residual;

    this.task = task;
    scratch = task.scratch();
    needsNoCheck = residual == null && index.hasPureChains();
    codeCache =
        index.hasPureChains() && CodeCache.suits(index.words().types())
            ? new CodeCache(Allocator.HEAP)
            : null;
  }

  /// Whether no left row can have two matches, and so [#forEachMatch] calls at most once.
  boolean isUnique() {
    return nextRows == null;
  }

  /// Hands over all matching pairs, by ascending left row.
  void forEachMatch(Chunk left, PairAction action) {
    int[] probeRows = scratch.ints(left.rowCount());
    int[] heads = scratch.ints(left.rowCount());
    int found = find(left, probeRows, heads);
    int[] next = nextRows;
    if (next == null) {
      deliver(left, probeRows, heads, found, action);
      return;
    }
    int[] leftRows = scratch.ints(Chunk.MAX_ROWS);
    int[] buildRows = scratch.ints(Chunk.MAX_ROWS);
    int count = 0;
    for (int i = 0; i < found; i++) {
      for (int row = heads[i]; row != WordTable.NO_ROW; row = next[row]) {
        if (count == Chunk.MAX_ROWS) {
          deliver(left, leftRows, buildRows, count, action);
          task.checkpoint();
          count = 0;
        }
        leftRows[count] = probeRows[i];
        buildRows[count++] = row;
      }
    }
    deliver(left, leftRows, buildRows, count, action);
  }

  /// Flags the build rows that have a match. Tasks share the flags, and only ever set them.
  void markBuildRows(Chunk left, boolean[] matched) {
    int[] next = nextRows;
    if (next == null || !needsNoCheck) {
      forEachMatch(left, (_, buildRows, count) -> mark(buildRows, count, matched));
      return;
    }
    int[] heads = scratch.ints(left.rowCount());
    int found = find(left, scratch.ints(left.rowCount()), heads);
    for (int i = 0; i < found; i++) {
      // Whoever flagged a row goes on to flag the rest of its chain.
      for (int row = heads[i]; row != WordTable.NO_ROW && !matched[row]; row = next[row]) {
        matched[row] = true;
      }
    }
  }

  static void mark(int[] rows, int count, boolean[] flags) {
    for (int i = 0; i < count; i++) {
      // Reading first keeps threads from taking a cache line from each other.
      if (!flags[rows[i]]) {
        flags[rows[i]] = true;
      }
    }
  }

  /// Writes the left rows that have a match, ascending, and returns their number.
  int selectMatchedLeftRows(Chunk left, int[] selected) {
    int[] heads = scratch.ints(left.rowCount());
    int found = find(left, selected, heads);
    int[] next = nextRows;
    if (next == null || needsNoCheck) {
      return check(left, selected, heads, found);
    }
    boolean[] matched = searchChains(left, selected, heads, found, next);
    return Rows.select(matched, true, 0, left.rowCount(), selected);
  }

  /// The same as a flag for each left row.
  boolean[] matchedLeftRows(Chunk left) {
    boolean[] matched = Rows.newFlags(left.rowCount(), scratch);
    int[] rows = scratch.ints(left.rowCount());
    mark(rows, selectMatchedLeftRows(left, rows), matched);
    return matched;
  }

  /// Follows each probe row's chain as far as its first match.
  private boolean[] searchChains(Chunk left, int[] probeRows, int[] heads, int found, int[] next) {
    boolean[] matched = Rows.newFlags(left.rowCount(), scratch);
    int live = found;
    int[] leftRows = scratch.ints(Chunk.MAX_ROWS);
    int[] buildRows = scratch.ints(Chunk.MAX_ROWS);
    while (live > 0) {
      // The rows still in doubt share one chunk's worth of pairs.
      int quota = Chunk.MAX_ROWS / live;
      int count = 0;
      for (int i = 0; i < live; i++) {
        for (int step = 0; step < quota && heads[i] != WordTable.NO_ROW; step++) {
          leftRows[count] = probeRows[i];
          buildRows[count++] = heads[i];
          heads[i] = next[heads[i]];
        }
      }
      mark(leftRows, check(left, leftRows, buildRows, count), matched);
      int kept = 0;
      for (int i = 0; i < live; i++) {
        probeRows[kept] = probeRows[i];
        heads[kept] = heads[i];
        kept += heads[i] != WordTable.NO_ROW & !matched[probeRows[i]] ? 1 : 0;
      }
      live = kept;
      task.checkpoint();
    }
    return matched;
  }

  private int find(Chunk left, int[] probeRows, int[] heads) {
    int mark = scratch.mark();
    Chunk keys = left.select(keyPositions);
    int[] known = codeCache == null ? null : codeCache.assign(keys, scratch, this::headsPlusOne);
    for (int row = 0; known != null && row < left.rowCount(); row++) {
      heads[row] = known[row] - 1;
    }
    int found =
        known == null
            ? lookUp(keys, probeRows, heads)
            : WordTable.dropMisses(Rows.all(), left.rowCount(), probeRows, heads);
    scratch.release(mark);
    return found;
  }

  private int[] headsPlusOne(Chunk keys) {
    int[] rows = scratch.ints(keys.rowCount());
    int[] heads = scratch.ints(keys.rowCount());
    int[] all = scratch.ints(keys.rowCount());
    Arrays.fill(all, 0, keys.rowCount(), 0);
    for (int i = lookUp(keys, rows, heads) - 1; i >= 0; i--) {
      all[rows[i]] = heads[i] + 1;
    }
    return all;
  }

  private int lookUp(Chunk keys, int[] probeRows, int[] heads) {
    LongVector words = index.words().of(keys, scratch);
    int found =
        index.table().find(words, keys.rowCount(), probeRows, heads, expectsMisses, scratch);
    expectsMisses = found < keys.rowCount() / 2;
    boolean[] nulls = words.nulls();
    if (nulls != null) {
      found = drop(nulls, probeRows, probeRows, heads, found);
    }
    return index.hasPureChains() && !index.words().isExact()
        ? dropUnequal(keys, probeRows, heads, found)
        : found;
  }

  private int dropUnequal(Chunk keys, int[] leftRows, int[] buildRows, int count) {
    return drop(
        index.words().differences(keys, leftRows, index.buildKeys(), buildRows, count, scratch),
        Rows.all(),
        leftRows,
        buildRows,
        count);
  }

  private void deliver(Chunk left, int[] leftRows, int[] buildRows, int count, PairAction action) {
    int matches = check(left, leftRows, buildRows, count);
    if (matches > 0) {
      int mark = scratch.mark();
      action.accept(leftRows, buildRows, matches);
      scratch.release(mark);
    }
  }

  /// Keeps the pairs whose keys are truly equal and whose residual holds.
  private int check(Chunk left, int[] leftRows, int[] buildRows, int pairCount) {
    int mark = scratch.mark();
    int count =
        index.hasPureChains()
            ? pairCount
            : dropUnequal(left.select(keyPositions), leftRows, buildRows, pairCount);
    if (residual != null && count > 0) {
      int[] selected = scratch.ints(count);
      count = residual.select(left, leftRows, buildRows, count, selected);
      for (int i = 0; i < count; i++) {
        leftRows[i] = leftRows[selected[i]];
        buildRows[i] = buildRows[selected[i]];
      }
    }
    scratch.release(mark);
    return count;
  }

  /// Removes pair `i` where `flags[flagRows[i]]` is set.
  private static int drop(
      boolean[] flags, int[] flagRows, int[] leftRows, int[] buildRows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      boolean isDropped = flags[flagRows[i]];
      leftRows[kept] = leftRows[i];
      buildRows[kept] = buildRows[i];
      kept += isDropped ? 0 : 1;
    }
    return kept;
  }
}
