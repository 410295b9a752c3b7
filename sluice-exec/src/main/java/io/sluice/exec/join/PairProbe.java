package io.sluice.exec.join;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.JoinKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The probe of the kinds that put out pairs of rows. Left rows without a match, where they are
/// kept, come out in their place among the others.
final class PairProbe extends ForwardingStage {
  private final JoinKind kind;
  private final Matcher matcher;
  private final PairColumns output;
  private final boolean @Nullable [] matchedBuildRows;
  private final Scratch scratch;

  PairProbe(
      JoinKind kind,
      Matcher matcher,
      PairColumns output,
      boolean @Nullable [] matchedBuildRows,
      Scratch scratch,
      Stage next) {
    super(next);
    this.kind = kind;
    this.matcher = matcher;
    this.output = output;
    this.matchedBuildRows = matchedBuildRows;
    this.scratch = scratch;
  }

  @Override
  public void push(Chunk left) {
    if (kind.dropsUnmatchedLeft()) {
      forEachMatch(
          left,
          (leftRows, buildRows, count) ->
              next.push(output.ofPairs(left, leftRows, buildRows, null, count, scratch)));
    } else if (matcher.isUnique()) {
      int[] partners = scratch.ints(left.rowCount());
      Arrays.fill(partners, 0, left.rowCount(), WordTable.NO_ROW);
      forEachMatch(
          left,
          (leftRows, buildRows, count) -> {
            for (int i = 0; i < count; i++) {
              partners[leftRows[i]] = buildRows[i];
            }
          });
      pushPadded(left, Rows.all(), partners, left.rowCount());
    } else {
      Interleaver interleaver = new Interleaver(left);
      forEachMatch(left, interleaver::addMatches);
      interleaver.finish();
    }
  }

  /// For a table that has only some of the build rows: pushes no row without a match.
  ///
  /// @param matched the left rows that had one in an earlier table; it adds to them
  void pushMatches(Chunk left, boolean[] matched) {
    forEachMatch(
        left,
        (leftRows, buildRows, count) -> {
          for (int i = 0; i < count; i++) {
            if (kind == JoinKind.SINGLE && matched[leftRows[i]]) {
              throw secondMatch();
            }
            matched[leftRows[i]] = true;
          }
          next.push(output.ofPairs(left, leftRows, buildRows, null, count, scratch));
        });
  }

  void pushUnmatched(Chunk left, boolean[] matched) {
    int[] leftRows = scratch.ints(left.rowCount());
    int count = Rows.select(matched, false, 0, left.rowCount(), leftRows);
    if (count > 0) {
      int[] partners = scratch.ints(count);
      Arrays.fill(partners, 0, count, WordTable.NO_ROW);
      pushPadded(left, leftRows, partners, count);
    }
  }

  private static SluiceException secondMatch() {
    return new SluiceException(
        SqlState.CARDINALITY_VIOLATION,
        "more than one row returned by a subquery used as an expression");
  }

  private void forEachMatch(Chunk left, Matcher.PairAction action) {
    matcher.forEachMatch(
        left,
        (leftRows, buildRows, count) -> {
          if (matchedBuildRows != null) {
            Matcher.mark(buildRows, count, matchedBuildRows);
          }
          action.accept(leftRows, buildRows, count);
        });
  }

  /// Pushes pairs of which some may lack a build row.
  private void pushPadded(Chunk left, int[] leftRows, int[] buildRows, int count) {
    int mark = scratch.mark();
    boolean[] missing = scratch.booleans(count);
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= buildRows[i];
      missing[i] = buildRows[i] < 0;
      buildRows[i] = Math.max(buildRows[i], 0);
    }
    next.push(
        output.ofPairs(left, leftRows, buildRows, signs < 0 ? missing : null, count, scratch));
    scratch.release(mark);
  }

  /// Puts one chunk's unmatched rows between its matches.
  private final class Interleaver {
    private final Chunk left;
    private final int[] leftRows = scratch.ints(Chunk.MAX_ROWS);
    private final int[] buildRows = scratch.ints(Chunk.MAX_ROWS);
    private int count;
    private int firstUnseenRow;

    Interleaver(Chunk left) {
      this.left = left;
    }

    void addMatches(int[] matchedLeft, int[] matchedBuild, int matchCount) {
      for (int i = 0; i < matchCount; i++) {
        if (kind == JoinKind.SINGLE && matchedLeft[i] < firstUnseenRow) {
          throw secondMatch();
        }
        addUnmatchedBefore(matchedLeft[i]);
        add(matchedLeft[i], matchedBuild[i]);
      }
    }

    void finish() {
      addUnmatchedBefore(left.rowCount());
      pushPadded(left, leftRows, buildRows, count);
    }

    private void addUnmatchedBefore(int row) {
      while (firstUnseenRow < row) {
        add(firstUnseenRow, WordTable.NO_ROW);
      }
    }

    private void add(int leftRow, int buildRow) {
      if (count == Chunk.MAX_ROWS) {
        pushPadded(left, leftRows, buildRows, count);
        count = 0;
      }
      leftRows[count] = leftRow;
      buildRows[count++] = buildRow;
      firstUnseenRow = leftRow + 1;
    }
  }
}
