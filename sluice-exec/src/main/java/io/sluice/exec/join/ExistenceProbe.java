package io.sluice.exec.join;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.JoinKind;
import org.jspecify.annotations.Nullable;

/// The probe of the kinds that only ask whether a left row has a match.
final class ExistenceProbe extends ForwardingStage {
  /// How a null-aware join finds the pairs whose last key is NULL on one side. Both matchers ignore
  /// that key.
  ///
  /// @param nullRows searches the build rows where the key is NULL, if there are any
  record NullSearch(int leftPosition, Matcher allRows, @Nullable Matcher nullRows) {}

  /// For each left row, whether it has a match, and else whether a NULL leaves that open.
  record Verdicts(boolean[] matched, boolean @Nullable [] unknown) {
    boolean isUnknown(int row) {
      return unknown != null && unknown[row];
    }
  }

  private final JoinKind kind;
  private final Matcher matcher;
  private final @Nullable NullSearch nullSearch;
  private final PairColumns output;
  private final Scratch scratch;

  ExistenceProbe(
      JoinKind kind,
      Matcher matcher,
      @Nullable NullSearch nullSearch,
      PairColumns output,
      Scratch scratch,
      Stage next) {
    super(next);
    this.kind = kind;
    this.matcher = matcher;
    this.nullSearch = nullSearch;
    this.output = output;
    this.scratch = scratch;
  }

  @Override
  public void push(Chunk left) {
    if (kind == JoinKind.SEMI) {
      int[] rows = scratch.ints(left.rowCount());
      pushRows(left, rows, matcher.selectMatchedLeftRows(left, rows));
    } else {
      pushVerdicts(left, search(left));
    }
  }

  Verdicts search(Chunk left) {
    boolean[] matched = matcher.matchedLeftRows(left);
    return new Verdicts(
        matched, nullSearch == null ? null : unknownRows(nullSearch, left, matched));
  }

  void pushVerdicts(Chunk left, Verdicts verdicts) {
    int rowCount = left.rowCount();
    boolean[] matched = verdicts.matched;
    boolean[] unknown = verdicts.unknown;
    if (kind == JoinKind.MARK || kind == JoinKind.NULL_AWARE_MARK) {
      long[] marks = scratch.longs(rowCount);
      for (int row = 0; row < rowCount; row++) {
        marks[row] = matched[row] ? 1 : 0;
      }
      next.push(output.withMark(left, new LongVector(marks, unknown, 0, 1)));
      return;
    }
    boolean[] mayMatch = requireNonNull(Nulls.union(matched, unknown, rowCount, scratch));
    int[] rows = scratch.ints(rowCount);
    pushRows(left, rows, Rows.select(mayMatch, kind == JoinKind.SEMI, 0, rowCount, rows));
  }

  private void pushRows(Chunk left, int[] rows, int count) {
    if (count > 0) {
      next.push(output.ofLeftRows(left, rows, count, scratch));
    }
  }

  private boolean @Nullable [] unknownRows(NullSearch search, Chunk left, boolean[] matched) {
    boolean[] leftNulls = left.column(search.leftPosition()).nulls();
    Matcher nullRows = search.nullRows();
    if (leftNulls == null && nullRows == null) {
      return null;
    }
    boolean[] unknown = Rows.newFlags(left.rowCount(), scratch);
    if (leftNulls != null) {
      searchAmong(search.allRows(), left, leftNulls, true, unknown);
    }
    if (nullRows != null) {
      searchAmong(nullRows, left, matched, false, unknown);
    }
    return unknown;
  }

  /// Searches for the left rows whose flag is as wanted, and sets `found` for those with a match.
  private void searchAmong(
      Matcher searcher, Chunk left, boolean[] flags, boolean wanted, boolean[] found) {
    int[] rows = scratch.ints(left.rowCount());
    int count = Rows.select(flags, wanted, 0, left.rowCount(), rows);
    boolean[] matched = searcher.matchedLeftRows(left.gather(rows, count, scratch));
    for (int i = 0; i < count; i++) {
      found[rows[i]] |= matched[i];
    }
  }
}
